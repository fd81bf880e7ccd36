// Usage: judge SCHEMA RESPONSE, each as text. Prints the value, or else the whole verdict.
#include <holdform/holdform.h>
#include <stdio.h>
#include <string.h>

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const char* json = arguments[1];
  const char* response = arguments[2];

  holdform_text* error = NULL;
  holdform_verdict* verdict = NULL;
  holdform_text* output = NULL;
  holdform_schema* schema = holdform_schema_new(json, strlen(json), NULL, &error);
  if (schema) {
    const char* options = "{\"accept\": [\"enum-case\"]}";
    verdict = holdform_check(schema, response, strlen(response), options, NULL, NULL, NULL, &error);
  }
  const int has_value = holdform_verdict_outcome(verdict) <= HOLDFORM_RECOVERED;
  if (verdict) {
    output = has_value ? holdform_verdict_value(verdict, &error)
                       : holdform_verdict_json(verdict, &error);
  }
  if (output) puts(holdform_text_data(output));
  if (error) fprintf(stderr, "%s\n", holdform_text_data(error));
  const int status = error ? 2 : !has_value;

  holdform_free(output);
  holdform_free(verdict);
  holdform_free(schema);
  holdform_free(error);
  return status;
}
