export interface Texts {
  schema: string;
  response: string;
  source: string;
}

export interface Example extends Texts {
  name: string;
  lesson: string;
}

const INVOICE_SCHEMA = `{
  "type": "object",
  "properties": {
    "vendor": {"type": "string", "maxLength": 60},
    "issued": {"type": "string", "format": "date"},
    "due": {"type": "string", "format": "date"},
    "total": {"type": "number", "minimum": 0},
    "currency": {"enum": ["EUR", "GBP", "USD"]}
  },
  "required": ["vendor", "issued", "total"],
  "additionalProperties": false
}`;

const INVOICE = `EXAMPLE PAPER COMPANY
14 Mill Lane, Exampleton

Invoice INV-2041
Issued 14 March 2026

Printer paper, 12 boxes      54.00
Standing desks, 3         1,230.00

Total EUR                 1,284.00`;

const ORDER_SCHEMA = `{
  "type": "object",
  "properties": {
    "id": {"type": "string", "pattern": "^A-\\\\d{4}$"},
    "status": {"enum": ["open", "paid"]},
    "prices": {"type": "array", "minItems": 2,
               "items": {"type": "number"}},
    "total": {"type": "number"}
  },
  "required": ["id", "status", "prices", "total"],
  "x-rules": [{
    "rule": "sum(self.prices) == self.total",
    "message": "total must be the sum of prices"
  }]
}`;

/** The responses are made up, each to show one thing. The page opens with the first. */
export const EXAMPLES: [Example, ...Example[]] = [
  {
    name: "Invented date",
    lesson:
      "A JSON repairer drops the fence and the comma, and hands you a due date that the invoice never states. holdform refuses it.",
    schema: INVOICE_SCHEMA,
    source: INVOICE,
    response: `\`\`\`json
{
  "vendor": "Example Paper Company",
  "issued": "2026-03-14",
  "due": "2026-04-13",
  "total": 1284,
  "currency": "EUR",
}
\`\`\``,
  },
  {
    name: "Messy but right",
    lesson:
      "This text can be read in only one way, so holdform mends it, lists each step, and needs no retry.",
    schema: INVOICE_SCHEMA,
    source: INVOICE,
    response: `Sure! Here is the invoice:

{
  vendor: 'Example Paper Company',
  "issued": "2026-03-14", // from the heading
  "total": "1284.00",
  "currency": "EUR"
}`,
  },
  {
    name: "Cut off",
    lesson:
      "The model ran out of tokens in the middle of 1284. A JSON repairer closes the brace, and you get a total of 12.",
    schema: INVOICE_SCHEMA,
    source: INVOICE,
    response: `{
  "vendor": "Example Paper Company",
  "issued": "2026-03-14",
  "currency": "EUR",
  "total": 12`,
  },
  {
    name: "Two answers",
    lesson:
      "Both answers meet the schema, and both totals are on the invoice. To take the first or the last would be a guess.",
    schema: INVOICE_SCHEMA,
    source: INVOICE,
    response: `{"vendor": "Example Paper Company",
 "issued": "2026-03-14", "total": 1230}

Or, if the paper counts too:

{"vendor": "Example Paper Company",
 "issued": "2026-03-14", "total": 1284}`,
  },
  {
    name: "Many faults",
    lesson:
      "A parser stops at the comma. holdform reads on, so that one retry can mend the id, the status and the sum.",
    schema: ORDER_SCHEMA,
    source: "",
    response: `{
  "id": "A-20411",
  "status": "settled",
  "prices": [54.00, 131.50,],
  "total": 158.50
}`,
  },
];
