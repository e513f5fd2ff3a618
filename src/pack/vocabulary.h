/* Texts that most traces have. A body is compressed as if they came just before it, which saves a
 * third of a small one. They are part of version 1 of the format, and must never change. */
#pragma once

extern const char weft_vocabulary[];
