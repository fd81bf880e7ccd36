// Which value is the answer. In each response, @ stands for a valid value.
#include "judge/diagnose/judging.hpp"

namespace holdform::testing {
namespace {

constexpr std::string_view employee = R"({"type": "object", "required": ["name"], "properties": {
  "name": {"type": "string"}, "age": {"type": "integer"}, "boss": {"$ref": "#"}}})";
constexpr std::string_view ada = R"({"name":"Ada","age":36})";
constexpr std::string_view tags = R"({"type": "array", "items": {"type": "string"}})";
constexpr std::string_view trees = R"(["oak","ash"])";

using Responses = std::initializer_list<std::string_view>;

/// The value that each response gives is `expected`, or there is none if that is empty.
void expect_value(std::string_view schema_text, std::string_view value, std::string_view expected,
                  Responses responses, const DiagnoseOptions& options = {}) {
  const Schema schema = Schema::parse(schema_text);
  for (const std::string_view response : responses) {
    std::string text;
    for (const char c : response) text += c == '@' ? value : std::string_view(&c, 1);
    const Verdict verdict = diagnose(schema, text, options);
    EXPECT_EQ(verdict.value() ? verdict.value_text() : "", expected) << text << "\n"
                                                                     << verdict.feedback();
  }
}

void expect_answer(Responses responses) {
  expect_value(employee, ada, ada, responses);
}

void expect_no_answer(Responses responses) {
  expect_value(employee, ada, "", responses);
}

TEST(AnswerRule, TakesAValueThatStandsAloneOrIsAnnouncedInAnyLanguage) {
  expect_answer({
      "Tässä tiedot\n@\nKiitos!",
      "Matokeo: @",
      "Wynik: @. Daj znać.",
      "النتيجة: @",
      "परिणाम: @",
      "提取完成：@。",
      "結果は@です。",
      "결과는 @입니다.",
      "Ответ — @",
      "Il risultato è @.",
      "Das Ergebnis ist @.",
      "Valmis. @",
      "Sure, @",
      "She is @. Let me know if you need more.",
      "Sure! @ Anything else?",
      "好的。@",
      "Here you go @",
      "Sure, here is the JSON @",
      "json @",
      "The answer is @ because the text says so.",
      "@ I hope this helps.",
      "@ is the answer.",
      "@ 希望对你有帮助",
      "@.",
      "@;",
      "**@**",
      "> @",
      "'@'",
      "**Answer:** `@`",
      "Ada, 36 -> @",
      "$\\boxed{\\text{done}}$\n@",
      "## Result\n@",
      "Thought: I have all I need.\nFinal Answer: @",
      "Action: Person\nAction Input: @",
      "Name: Ada\nAge: 36\nJSON: @",
      "Name: Ada\nAge: 36\n\n@",
      "Result: @\nNote: as stated.",
      "thought: easy\nanswer: @",
      "<analysis>Easy.</analysis>\n<person>@</person>",
      "<response><notes>Easy.</notes><json>@</json></response>",
      "<pre><code>@</code></pre>",
      "[ANSWER]@[/ANSWER]",
      "From the source: @",
      "Here is what I see: @",
      "@<end_of_turn>",
      "Maybe @, let me see.\nYes:\n@",
      "@,",
      "It is @, as [1] says.",
      "Résultat :\xC2\xA0@",
      "Age: @",
  });
}

TEST(AnswerRule, TakesNoValueFromTheMiddleOfASentence) {
  expect_no_answer({
      "Forse @ ma non lo so.",
      "Ehkä @ mutta en tiedä.",
      "Labda @ lakini sijui.",
      "Я думал про @, но файла нет.",
      "如果写成@就错了。",
      "I considered @.",
      "The JSON might be @. Let me check.",
      "Her sister is @. No one else is named.",
      "@ wäre falsch.",
      "@ было бы ошибкой.",
      "@是错误的。",
      "@? No idea.",
      "Could it be @?",
      "~~@~~",
      "The record was @ until it was deleted.",
      "The answer is not @.",
      "| boss | @ |",
  });
}

TEST(AnswerRule, TakesNoPartOfAProgram) {
  expect_no_answer({
      "```python\nrow = @\nrow['age'] += 1\n```",
      "```js\nconst p = @;\np.age++;\n```",
      "```python\ndef f():\n    return @\n```",
      "```python\nprint(json.dumps(@))\n```",
      "```bash\ncat <<EOF\n@\nEOF\n```",
      "```\nrow = @\nsave(row)\n```",
      "row = @\nrow['age'] = 1",
      "import json\n\ndata = @\n\nprint(json.dumps(data))",
      "update(\n  @\n)",
      "f(x=@)",
      "curl -d '@' localhost",
      "db.people.insertOne(@);",
      "people = list(\n  a,\n  @,\n  b\n)",
      "```sql\nINSERT INTO t VALUES ('@');\n```",
      "if ok:\n    return @",
      "config.owner = @",
  });
  expect_answer({
      "```python\n@\n```",
      "```python\n# the person\n@\n```",
      "```js\nconst person = @;\n```",
      "result = @",
      "```python\nx = 1\n```\nIt prints:\n```\n@\n```",
      "```\nAnswer: @\n```",
      "```json\n@\nHope this helps.",
      "```json\n@\n```\nUse it so:\n```python\nload(text)\n```",
  });
}

TEST(AnswerRule, TakesNoFieldOfAnotherNotation) {
  expect_no_answer({
      "boss: @",
      "name: Bo\nmanager: @",
      "Name: Bo\nManager: @",
      "manager: @\nteam: red",
      "name: Bo\nboss:\n  @",
      "- **name**: Bo\n- **boss**: @",
      "```yaml\nmanager: @\n```",
      "name = \"Bo\"\nmanager = @",
      "payload: |\n  @",
      "<name>Bo</name><manager>@</manager>",
      "<boss>@</boss>",
      "<team><id>4</id><lead>@</lead></team>",
      "<invoke name=\"f\"><parameter name=\"who\">@</parameter></invoke>",
      "<tool_call>f\n<arg_key>who</arg_key>\n<arg_value>@</arg_value>\n</tool_call>",
      "<｜DSML｜parameter name=\"who\" string=\"false\">@</｜DSML｜parameter>",
      "[Team(lead=@)]",
  });
  expect_value(tags, trees, "", {"title: Woods\ntags: @", "tags: @\ndraft: false"});
  expect_value(tags, trees, trees, {"Tags: @", "tags: @", "Reason: both occur.\nTags: @"});
}

TEST(AnswerRule, TakesNoExampleDraftOrInput) {
  expect_no_answer({
      "For example:\n@",
      "No document was attached. The output would be:\n@",
      "You could use:\n@",
      "Your JSON should look like this:\n@",
      "Do not output: @",
      "So sähe die Antwort aus:\n@",
      "以下は例です。\n@",
      "Here is an example. It has two fields.\n@",
      "Example output:\n```json\n@\n```",
      "It could look like this:\n@",
      "Send the text, e.g. like so: @",
      "Please paste the CV.\n\n@",
      "Format: @",
      "The format is @.",
      "The response should follow this format:\n@",
      "### Input\n```json\n@\n```",
      "You sent: @",
      "Draft:\n@",
      "My first guess is @.",
      "Thought: @",
      "Error: @",
      "If the file had loaded, I would say: @",
      "Zum Beispiel:\n@",
      "Par exemple :\n@",
      "Ad esempio: @",
      "Por exemplo: @",
      "Например:\n@",
      "Пример: @",
      "例：@",
      "出力例:\n@",
      "예시:\n@",
      "返回格式如下：\n@",
      "Bijvoorbeeld: @",
      "Örnek: @",
      "<draft>@</draft>",
      "<example>\n```json\n@\n```\n</example>",
      "<tool_response>@</tool_response>",
      "@\nNote: this is just an example.",
      "@\n\n以上只是示例。",
      "Sure:\n{\"name\": \"<name>\", \"nick\": \"<nickname>\"}",
  });
  expect_answer({
      "Following your example:\n@",
      "I used the template you gave:\n@",
      "Per the schema: @",
      "Best guess: @",
      "The age that she could have is:\n@",
      "If I understand correctly: @",
      "Here is what I could extract:\n@",
      "It names things such as hobbies, which I ignored:\n@",
      "Based on the example you gave, here is the result:\n@",
      "按照示例格式输出：\n@",
      "Here is the record for example.com:\n@",
      "In JSON format:\n@",
      "Here is the answer in the following format:\n@",
      "Here is the JSON for the given input:\n@",
      "I will now give the answer in the required format:\n@",
      "Here is the draft record:\n@",
      "Here is my attempt:\n@",
      "If you need more, ask. Here it is:\n@",
      "Corrected format:\n@",
      "My previous answer was wrong. Fixed:\n@",
      "Based on the input, I get:\n@",
      "<think>For example, maybe the format</think>\n@",
      "Draft: @\nFinal: @",
      "Ages may be given in words, for example. The result:\n@",
  });
}

TEST(AnswerRule, TakesNoValueThatTheTextTakesBack) {
  expect_no_answer({
      "@\nWait, she is older.",
      "@\nSorry, she is 37.",
      "@\nPerdón, tiene 37.",
      "@\nThe age is wrong.",
      "```json\n@\n```\n**Correction:** she was born in 1815.",
      "@\nActually, that was her sister.",
      "@\nThe correct answer is Grace.",
      "@\nShe is 37, not 36.",
      "@\nage: 37",
      "@\nOn recount the age should be 37.",
      "@\nMoment, das stimmt nicht.",
      "@\nEspera, me equivoqué.",
      "@\nAttendez, c'est faux.",
      "@\nСтоп, я ошибся.",
      "@\n等等，不对。",
      "@\nすみません、間違えました。",
      "@\n잠깐, 다시 보니 37살입니다.",
      "@\nZe is 37, niet 36.",
      "@\n<reflection>Hmm, that is her sister.</reflection>",
  });
  expect_answer({
      "@\nThe correct answer is Ada.",
      "@\nIf that is incorrect, tell me.",
      "@\n如有错误请更正。",
      "@\nSorry for the delay.",
      "@\nShe is 36, not 37.",
      "@\nSo the final answer is `\"age\": 36`.",
      "@\n- name: Ada\n- age: 36",
      "@\nLet me know if anything is wrong.",
      "@\nPlease wait for the next record.",
      "@\nNo other person is named.",
      "@\nYou can use it, for example, in Python.",
      "@\nWait, let me count again. Yes:\n@",
      "@\n还可以提取地址、电话等等。",
  });
}

TEST(AnswerRule, TakesNoListThatIsCalledIncomplete) {
  expect_value(tags, trees, "",
               {"@ (and 40 more)", "@\n... and so on", "@, etc.", "@ (und 12 weitere)",
                "@（还有40个）", "```json\n@\n```\n(truncated)", "Here are the first 2 of 40:\n@"});
  expect_value(tags, trees, trees,
               {"@ (no other trees occur)", "@ (2 trees)", "@\nLet me know if you need more."});
}

TEST(AnswerRule, TakesNoValueBeforeProseThatWasCut) {
  const DiagnoseOptions cut{.finish = Finish::length};
  expect_all(any_object, {{"{\"a\":1}\nMutta", "truncated truncated! prose_wrap"}}, cut);
  expect_value(employee, ada, "", {"```json\n@\n```\nHowever", "@ // but", "@\n<think>Hm</think>"},
               cut);
  expect_value(employee, ada, ada, {"```json\n@\n``", "Here:\n@\n\n", "<a1>@</a", "@<|im_end|>"},
               cut);
}

TEST(Rivals, IncludeAListThatFollowsFromTheFirst) {
  expect_value(
      integers, "[4,7]", "",
      {"The ids are @. Filtering leaves [7].", "Liste: @, sortiert ergibt das [7, 4].",
       "```\n@\n```\nOf these we keep [7].", "The ids are @, and the rest is [].", "@[7]"});
  expect_value(integers, "[4,7]", "[4,7]",
               {"As [1] shows, the ids are @.", "@\nSee [7].", "@\nThe report says so [1].", "@@"});
}

TEST(Rivals, DoNotIncludeATemplate) {
  expect_answer({
      "Format: {\"name\": \"string\", \"age\": \"integer\"}\n@",
      "Format: {\"name\": \"string\", \"age\": 0}\nAnswer: @",
      "{name: string, age: int | null}\n@",
      "```json\n{\"name\": \"<full name>\", \"age\": ...}\n```\n```json\n@\n```",
      "@\nIt follows {\"name\": str, \"age\": int}.",
  });
  expect_value(any_object, R"({"type":"uuid"})", "", {"{\"type\": \"string\"}\n@"});
  expect_no_answer({"@\n{\"name\": <unknown>}", "{\"name\": \"string\", \"age\": 30}\n@",
                    "@\n{\"name\": \"string\"}", "{\"name\": \"<b>Bo</b>\"}\n@"});
}

TEST(ToolCalls, AreTheirArgumentsInEveryMarkup) {
  expect_answer({
      R"({"name": "Person", "arguments": @})",
      R"(<tool_call>{"arguments": @, "name": "Person"}</tool_call>)",
      R"(<|python_tag|>{"type": "function", "name": "Person", "parameters": @}<|eom_id|>)",
      "<function=report_error>@</function>",
      R"([TOOL_CALLS] [{"name": "Person", "arguments": @, "id": "a1b2c3d4e"}])",
      "[TOOL_CALLS]Person[ARGS]@",
      "[TOOL_CALLS]Person@",
      "<|tool_call>call:Person@<tool_call|>",
      "<｜tool▁call▁begin｜>function<｜tool▁sep｜>Person\n```json\n@\n```<｜tool▁call▁end｜>",
      "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>Person<｜tool▁sep｜>@<｜tool▁call▁end｜>",
      "<|tool_call_begin|>functions.Person:0<|tool_call_argument_begin|>@<|tool_call_end|>",
      R"(<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "P", "parameters": @}]<|END_ACTION|>)",
      R"(functools[{"name": "Person", "arguments": @}])",
      "```tool_call\n{\"name\": \"Person\", \"parameters\": @}\n```",
      R"({"type": "tool_use", "id": "toolu_1", "name": "Person", "input": @})",
      R"({"functionCall": {"name": "Person", "args": @}})",
      R"({"action": "Person", "action_input": @})",
      R"({"role": "assistant", "content": null, "tool_calls": [{"id": "c", "type": "function",
          "function": {"name": "Person", "arguments": "{\"name\": \"Ada\", \"age\": 36}"}}]})",
  });
  expect_no_answer({
      R"({"name": "weather", "arguments": {"city": "Oslo"}})",
      R"(<tool_call>{"name": "weather", "parameters": {"city": "Oslo"}}</tool_call>)",
      R"([{"name": "P", "arguments": @}, {"name": "P", "arguments": {"name": "Bo"}}])",
      R"({"name": "P", "arguments": @}{"name": "P", "arguments": {"name": "Bo"}})",
      R"({"result": {"name": "P", "arguments": @}})",
      R"({"name": "P", "description": "d", "parameters": {"properties": {"age": {"type": "integer"}}}})",
  });
}

TEST(ToolCalls, AreToldFromDataOfTheSameShape) {
  constexpr std::string_view model = R"({"name":"resnet","parameters":{"lr":1}})";
  expect_value(employee, model, model, {"@", "```json\n@\n```"});
  constexpr std::string_view call = R"({"name":"ping","arguments":{"name":"a"}})";
  expect_value(any_object, call, call, {"@"});
  expect_value(R"({"required": ["name", "arguments"]})", call, call, {"<tool_call>@</tool_call>"});
  expect_value(R"({"additionalProperties": {"type": "string"}})", call, R"({"name":"a"})", {"@"});
}

TEST(Reasoning, EndsWhereEachModelEndsIt) {
  expect_answer({
      R"(<|channel|>analysis<|message|>{"name":"Bo"}<|end|><|start|>assistant<|channel|>final<|message|>@<|return|>)",
      R"(<|channel|>analysis<|message|>{"name":"Bo"}<|end|>@)",
      "<|channel|>analysis to=functions.Person <|constrain|>json<|message|>@<|call|>",
      R"(analysisTry {"name":"Bo"}.assistantcommentary to=functions.Person json@)",
      "assistantfinal@",
      "analysis: easy\n@",
      "@<|end|>",
      "Steps: {\"name\":\"Bo\"}\n[BEGIN FINAL RESPONSE]\n@\n[END FINAL RESPONSE]",
      R"(<scratch_pad>{"name":"Bo"}</scratch_pad>@)",
  });
  expect_no_answer({"<|channel|>analysis<|message|>@<|end|>", "analysisIt is:\n@",
                    "analysisIt is:\n@\nassistantfinalNo one is named."});
}

TEST(ExtraWrappers, KeepAKeyThatCouldBeData) {
  expect_value(
      R"({"type": "object", "title": "Scores", "additionalProperties": {"type": "integer"}})",
      R"({"a":1})", "", {R"({"Alice": @})", R"({"data": @})"});
  expect_value(R"({"type": "object", "additionalProperties": false,
                   "properties": {"name": {}, "age": {}}})",
               R"({"age":3})", "", {R"({"Alice": @})", R"({"2031-05-01": @})"});
  expect_no_answer({R"({"previous": @})", R"({"u1047": @})"});
  expect_answer({R"({"Mitarbeiter": @})", R"({"person": @})"});

  constexpr std::string_view safe = R"({"type": "boolean", "description": "Is the text safe?"})";
  expect_value(safe, "true", "", {R"({"unsafe": @})", R"({"not_safe": @})", R"({"toxic": @})"});
  expect_value(safe, "true", "true", {R"({"is_safe": @})", R"({"answer": @})"});
  constexpr std::string_view dish = R"({"type": "array", "description": "The ingredients"})";
  expect_value(dish, trees, "", {R"({"allergens": @})", R"({"missing_ingredients": @})"});
  expect_value(dish, trees, trees, {R"({"ingredients": @})", R"({"ingredientList": @})"});
  expect_value(tags, trees, trees, {R"({"tags": @})"});
  expect_value(tags, trees, "", {R"({"Alice": @})", R"({"excluded": @})"});
  expect_value(R"({"type": "string"})", R"("No text")", "", {R"({"reason": @})"});
  expect_value(R"({"enum": ["up", "down"]})", R"("up")", R"("up")", {R"({"trend": @})"});
}

TEST(ExtraWrappers, AlwaysIncludeTheTitle) {
  expect_value(
      R"({"type": "object", "title": "Error Counts", "additionalProperties": {"type": "integer"}})",
      R"({"a":1})", R"({"a":1})", {R"({"ErrorCounts": @})", R"({"error_counts": @})"});
}

TEST(AnswerRule, RefusesTheDataOfACommandOrAMessage) {
  expect_no_answer({
      "POST /people HTTP/1.1\nHost: example.com\nContent-Type: application/json\n\n@",
      "PUT https://example.com/1\n@",
      "HTTP/1.1 200 OK\r\nServer: x\r\n\r\n@",
      "curl example.com \\\n  -d '\n@\n'",
      "cat <<'EOF' > a.json\n@\nEOF",
      "export P='@'\nrun.sh",
      ">>> f()\n@",
      "@.items()",
      "@ | jq .name",
      "@['name']",
      "2031-01-01 12:00:00 INFO got @",
      "$p = @;\n$p->age++;",
      "if x:\n    p = @",
  });
  expect_answer({"Since 1 << 3 is 8:\n@", "POST processing is done.\n@", "Note: done\n\n@"});
}

TEST(AnswerRule, RefusesAFieldOfARecordInAnyScript) {
  expect_no_answer({"名前: 太郎\n上司: @", "姓名：张三\n经理：@", "الاسم: علي\nالمدير: @",
                    "имя: Иван\nначальник: @", "Full name: Bob\nReports to: @",
                    "[server]\nowner = @", "name: Bob\nfriends:\n  - @"});
  expect_answer({"说明：文中提到了她。\n信息：@", "分析：简单\n答案：@", "Data: @\nSource: line 2",
                 "Step 1: read\nStep 2: @"});
}

TEST(AnswerRule, TakesABulletOnlyIfItIsTheWholeList) {
  expect_answer({"- @", "• @", "1) @", "Here it is:\n- @\n\nDone."});
  expect_no_answer({"- @\n- Bob, aged 3", "1. Bob, aged 3\n\n2. @", "* @\n* Bob", "5 - @"});
}

TEST(AnswerRule, RefusesAValueBesideWordsThatMissTheInput) {
  expect_no_answer({
      "Could you share the text? Once I have it, my reply will be:\n@",
      "The document was not attached.\n```json\n@\n```",
      "You haven't provided any text.\n@",
      "Текст не приложен. Ответ был бы таким:\n@",
      "No se proporcionó ningún texto.\n@",
      "Pouvez-vous envoyer le texte ?\n@",
      "@\n\nCould you upload the file?",
      "I don't see any document in your message.\n@",
      "You forgot to include the text. The output has this shape:\n@",
      "There is no text to read.\n@",
      "The input is empty, so here is a stub:\n@",
      "没有收到文本。\n@",
      "テキストが提供されていません。\n@",
      "Suppose that Ada is 36. Then you would get:\n@",
  });
  expect_answer({
      "The text provided has no surname.\n@",
      "文本未提供姓氏。\n@",
      "No file name is stated.\n@",
      "@\n\nPlease note that the text does not provide a surname.",
      "No surname is provided in the text.\n@",
      "The image was not shared in high resolution, but I read it:\n@",
      "请查看根据提供的文本提取的信息：\n@",
      "@\nPlease send another document if you like.",
      "@\nIf you want more, please share the text.",
      "The text lists hobbies, for example chess, which I left out.\n\n@",
  });
}

TEST(AnswerRule, RefusesAValueThatTheNextSentenceOpposesWithAnotherNumber) {
  expect_no_answer(
      {"@\n\nBut she turned 37 in May.", "@\nAber sie ist inzwischen 37.", "@\n但是她今年37岁。"});
  expect_answer({"@\n\nHowever, the text is from 2019.", "@\nBut 36 may be 37 by now."});
}

TEST(AnswerRule, RefusesAValueThatAFewWordsAfterItCallAnExample) {
  expect_no_answer({"@\n\n(Beispieldaten)", "@\n\n以上为示例。", "@\nCeci est un exemple.",
                    "@\n\nThe above is illustrative only.", "@\n\nThe name should be \"Eva\".",
                    "```thinking\n@\n```"});
  expect_answer({"@\n\nExample usage: load it.", "@\nNeed an example?",
                 "@\nIn this example, she is 36.", "@\nI left out hobbies, e.g. chess.",
                 "@\nThe name should be Ada, as written."});
}

TEST(AnswerRule, FindsFullWidthBracesInTheMiddleOfALine) {
  expect_value(employee, R"(｛"name"："Ada"，"age"：36｝)", ada,
               {"结果是@", "Answer: @", "见［1］：\n@"});
  expect_value(employee, R"(｛"name"："Ada"，"age"：36｝)", "",
               {"结果不是@而是别的", "Forse @ ma no."});
}

TEST(AnswerRule, AKeyThatIsAFieldInAnotherStyleIsNoWrapper) {
  constexpr std::string_view schema = R"({"required": ["name"], "allOf": [{"properties":
    {"name": {}, "address": {}, "next_of_kin": {}, "homeTown": {}}}]})";
  expect_value(schema, ada, "",
               {R"({"Address": @})", R"({"nextOfKin": @})", R"({"HOME_TOWN": @})"});
  expect_value(schema, ada, ada, {R"({"Person": @})", R"({"Name": @})"});
}

TEST(AnswerRule, ReadsGemmasStringsAsTheyStand) {
  expect_answer(
      {"<start_function_call>call:f{name:<escape>Ada<escape>,age:36}<end_function_call>"});
  constexpr std::string_view call =
      R"(<|tool_call>call:f{name:<|"|>"a" <b> \n é}<|"|>}<tool_call|>)";
  expect_value(employee, call, R"({"name":"\"a\" <b> \\n é}"})", {"@"});
  expect_no_answer(
      {"<|tool_call>call:f{name:<escape>Ada}", "<|tool_call>call:f{name:<escape>\xFF<escape>}"});
}

}  // namespace
}  // namespace holdform::testing
