/* Readers for the kinds of value that several options share. */
#pragma once

#include "server/cli/command.h"

/* Fails, naming `source`, unless `text` is a whole number from `low` to `high`. */
int whole_number(struct scope *scope, const char *source, const char *text, int low, int high);

/* `target` is a `const char *`. */
void read_text(struct scope *scope, const char *source, const char *text, void *target);
/* `target` is a bool. For an option with no `value_name`. */
void read_flag(struct scope *scope, const char *source, const char *text, void *target);
/* `target` is a `struct address`. */
void read_address(struct scope *scope, const char *source, const char *text, void *target);
/* `target` is an int, as in render/gl/device.h. */
void read_device(struct scope *scope, const char *source, const char *text, void *target);

/* `target` is a `struct bundle *`, as in api/scene/plugins.h. */
void read_plugins(struct scope *scope, const char *source, const char *text, void *target);

/* `target` is a `const char *`: the folder, for a command that reads it more than once. */
void read_plugin_folder(struct scope *scope, const char *source, const char *text, void *target);

/* `target` is a `struct overrides`. */
void read_override(struct scope *scope, const char *source, const char *text, void *target);
void read_style(struct scope *scope, const char *source, const char *text, void *target);

#define LIMIT_VARIABLE "TARN_LIMIT"
/* Has no target. Sets limits on top of the variable's, and leaves them all there for workers. */
void read_limit(struct scope *scope, const char *source, const char *text, void *target);
void limits_inherit(struct scope *scope);

#define LIMIT_OPTION                                                                               \
    {                                                                                              \
        .name = "limit", .value_name = "NAME=VALUE", .variable = LIMIT_VARIABLE,                   \
        .help = "Changes a limit on input, as in frames=600 or body=1G. May be repeated.",         \
        .read = read_limit                                                                         \
    }

#define SET_OPTION(target_offset)                                                                  \
    {                                                                                              \
        .name = "set", .value_name = "PATH=VALUE",                                                 \
        .help = "Changes one value of the scene, as in output.frames=30. May be repeated.",        \
        .read = read_override, .offset = (target_offset)                                           \
    }

#define STYLE_OPTION(target_offset)                                                                \
    {                                                                                              \
        .name = "style", .value_name = "NAME", .help = "Short for --set water.style=NAME.",        \
        .read = read_style, .offset = (target_offset)                                              \
    }

#define STDIN_PATH_OPTION(target_offset)                                                           \
    {                                                                                              \
        .name = "stdin-path", .value_name = "FILE",                                                \
        .help = "Takes the input - for this file, as an editor does with unsaved work.",           \
        .read = read_text, .offset = (target_offset)                                               \
    }

#define EFFECTS_OPTION(target_offset) EFFECTS_OPTION_READ_BY(read_plugins, target_offset)
#define EFFECTS_OPTION_READ_BY(reader, target_offset)                                              \
    {                                                                                              \
        .name = "effects", .value_name = "DIR", .variable = "TARN_EFFECTS",                        \
        .help = "A folder of your own effects (.glsl) and styles (.json).", .read = (reader),      \
        .offset = (target_offset)                                                                  \
    }

#define DEVICE_OPTION(target_offset)                                                               \
    {                                                                                              \
        .name = "device", .value_name = "auto|cpu|gpu|INDEX", .variable = "TARN_DEVICE",           \
        .fallback = "auto", .help = "What draws; auto takes a GPU if there is one.",               \
        .read = read_device, .offset = (target_offset)                                             \
    }

#define LISTEN_OPTION(help_text, target_offset)                                                    \
    {                                                                                              \
        .name = "listen", .value_name = "HOST:PORT", .variable = "TARN_LISTEN",                    \
        .fallback = "127.0.0.1:8080", .help = (help_text), .read = read_address,                   \
        .offset = (target_offset)                                                                  \
    }
