// holdform for any language that can call C. docs/check/c.md has an example and the JSON forms.
//
// Text      is UTF-8. Text that comes with a size needs no NUL at its end, and is read only during
//           the call. `options` is a JSON object that ends in a NUL, or NULL for the defaults.
// Ownership Every object that a function returns is the caller's, to be given to holdform_free.
//           No object needs another to stay alive.
// Errors    A function that takes `error` returns NULL if it fails. Unless `error` is NULL, it then
//           sets *error to a new text: {"kind", "message"}, and "pointer" for a place in a schema.
//           The kinds are "schema", "argument", "config", "arbiter", "memory" and "internal".
//           A bad answer from a model is a verdict, and never an error.
// Threads   Any number may share a schema, a source or a text. Every other object belongs to one
//           thread at a time. A call may need 1 MiB of stack.
#ifndef HOLDFORM_H
#define HOLDFORM_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C.
#include <stddef.h>

#ifdef __cplusplus
#define HOLDFORM_API extern "C" __attribute__((visibility("default")))
#else
#define HOLDFORM_API
#endif

typedef struct holdform_text holdform_text;
typedef struct holdform_schema holdform_schema;
typedef struct holdform_source holdform_source;
typedef struct holdform_verdict holdform_verdict;

/// Such as "0.1.0".
HOLDFORM_API const char* holdform_version(void);

/// Frees an object of any type. NULL is allowed.
HOLDFORM_API void holdform_free(void* object);

/// The bytes, which a NUL follows. They live as long as `text`.
HOLDFORM_API const char* holdform_text_data(const holdform_text* text);
HOLDFORM_API size_t holdform_text_size(const holdform_text* text);

// Schemas

/// Compiles a JSON Schema, or a tool definition that holds one.
/// Options: "formats", "draft", "name", "documents".
HOLDFORM_API holdform_schema* holdform_schema_new(const char* json, size_t size,
                                                  const char* options, holdform_text** error);

/// The schema as it was written, without any tool definition around it.
HOLDFORM_API holdform_text* holdform_schema_json(const holdform_schema* schema,
                                                 holdform_text** error);

/// What `holdform lint --json` prints. With a dialect, the schema need not load.
/// Options: "dialect", and those of holdform_schema_new.
HOLDFORM_API holdform_text* holdform_lint(const char* json, size_t size, const char* options,
                                          holdform_text** error);

/// The schema as one provider accepts it. Options: "dialect" (needed), "flatten", "enforce_limits".
HOLDFORM_API holdform_text* holdform_compile(const holdform_schema* schema, const char* options,
                                             holdform_text** error);

// Checking

/// Indexes the text that answers are drawn from.
HOLDFORM_API holdform_source* holdform_source_new(const char* text, size_t size,
                                                  holdform_text** error);

/// Gives the host's own types the last word on a value, in the schema's place. It returns a JSON
/// list of {"category", "path", "message", "about_key", "is_custom"} that ends in a NUL: "[]"
/// accepts the value. The list is copied before anything else is called. NULL ends the call with an
/// "arbiter" error.
///
/// It may be shown one value several times. If the verdict has a value, it is the last one shown.
/// `is_short` is as holdform_verdict_has_short_numbers. It may call any function of this header.
typedef const char* (*holdform_arbiter)(void* context, const char* json, size_t size, int is_short);

/// Judges one response. `source` and `arbiter` may be NULL, and `context` goes to the arbiter.
/// Options: "strict", "accept", "finish_reason", "dialect", "flatten", "doubts", "opinions",
/// "form".
HOLDFORM_API holdform_verdict* holdform_check(const holdform_schema* schema, const char* response,
                                              size_t size, const char* options,
                                              const holdform_source* source,
                                              holdform_arbiter arbiter, void* context,
                                              holdform_text** error);

/// Only the first two have a value.
enum {
  HOLDFORM_VALID,
  HOLDFORM_RECOVERED,
  HOLDFORM_INVALID,
  HOLDFORM_TRUNCATED,
  HOLDFORM_REFUSED,
  HOLDFORM_NOT_FOUND
};

HOLDFORM_API int holdform_verdict_outcome(const holdform_verdict* verdict);
HOLDFORM_API size_t holdform_verdict_finding_count(const holdform_verdict* verdict);

/// Whether each number of the value has at most 15 digits and no exponent, so that a double holds
/// it. Otherwise a host that reads numbers as doubles must look at the digits.
HOLDFORM_API int holdform_verdict_has_short_numbers(const holdform_verdict* verdict);

/// The value as JSON; an empty text if there is none.
HOLDFORM_API holdform_text* holdform_verdict_value(const holdform_verdict* verdict,
                                                   holdform_text** error);

/// The text that was found in a provider's reply or a tool's input, in which the spans of findings
/// then count. It is empty if the response was itself text.
HOLDFORM_API holdform_text* holdform_verdict_found_text(const holdform_verdict* verdict,
                                                        holdform_text** error);

/// What `holdform check --json` prints.
HOLDFORM_API holdform_text* holdform_verdict_json(const holdform_verdict* verdict,
                                                  holdform_text** error);

// Asking a model. The host moves the bytes and waits, and the engine decides all else.
// docs/extract/c-client.md has the JSON forms.

typedef struct holdform_session holdform_session;
typedef struct holdform_call holdform_call;
typedef struct holdform_batch holdform_batch;

/// What the calls of one client share: compiled plans, rate-limit pauses and renewed keys.
/// `options`, if given, are those of a call, and are only checked.
HOLDFORM_API holdform_session* holdform_session_new(const char* options, holdform_text** error);

/// One prompt. `options` name the model and say how to ask it. `prompt` is a JSON object too:
/// "messages", "seed" (needed), "environment", "id", "labels", "name", "items", "dry_run".
///
/// `source`, `envelope` and `arbiter` may be NULL. `envelope` passes all that the arbiter accepts,
/// so that a stream that breaks it can be closed early. Here an arbiter may return NULL if it has
/// no answer yet: the call holds the model's answer, and shows the same value again later.
HOLDFORM_API holdform_call* holdform_call_new(holdform_session* session,
                                              const holdform_schema* schema, const char* options,
                                              const char* prompt, const holdform_source* source,
                                              const holdform_schema* envelope,
                                              holdform_arbiter arbiter, void* context,
                                              holdform_text** error);

/// Takes what happened, and says what to do next; both are JSON objects. `bytes` are those of the
/// events "body" and "digest". The arbiter may not call this function on its own call.
HOLDFORM_API holdform_text* holdform_call_advance(holdform_call* call, const char* event,
                                                  const char* bytes, size_t size,
                                                  holdform_text** error);

/// Watches many prompts, of which `concurrency` are under way at a time.
HOLDFORM_API holdform_batch* holdform_batch_new(size_t concurrency, holdform_text** error);

/// Counts a call that has its result. The text is empty, or the error that every other prompt
/// would end with, as after a bad key.
HOLDFORM_API holdform_text* holdform_batch_count(holdform_batch* batch, const holdform_call* call,
                                                 holdform_text** error);

/// A PNG, JPEG, GIF, WebP or PDF file as a message holds it. `name` is for the error.
HOLDFORM_API holdform_text* holdform_data_url(const char* name, const char* bytes, size_t size,
                                              holdform_text** error);

// Calls that the host makes itself

/// Judges an agent's step, given every reply to it so far, and says what to ask next or what to
/// hand on. `arbiter` may be NULL. Its context is the number that a schema of the step has as its
/// "context".
HOLDFORM_API holdform_text* holdform_relay(const char* step, size_t size, holdform_arbiter arbiter,
                                           holdform_text** error);

// NOLINTEND(modernize-*, readability-identifier-naming)
#endif
