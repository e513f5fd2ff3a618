/* Each has a file of its name. */
#pragma once

#include "command/command.h"

extern const WeftCommand weft_view_command;
extern const WeftCommand weft_record_command;
extern const WeftCommand weft_recover_command;
extern const WeftCommand weft_add_mpi_command;
extern const WeftCommand weft_index_command;
extern const WeftCommand weft_info_command;
extern const WeftCommand weft_dump_command;
extern const WeftCommand weft_export_command;
extern const WeftCommand weft_report_command;
extern const WeftCommand weft_compare_command;
extern const WeftCommand weft_predict_command;
extern const WeftCommand weft_pack_command;
extern const WeftCommand weft_unpack_command;
extern const WeftCommand weft_replay_command;
extern const WeftCommand weft_load_command;
extern const WeftCommand weft_sense_command;
