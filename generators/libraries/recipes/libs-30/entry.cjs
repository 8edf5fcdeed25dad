require("../shared/run.cjs")({
  ...require("../shared/language-tools.cjs"),
  ...require("./services.cjs"),
  ...require("./interfaces.cjs"),
  ...require("./calculation.cjs"),
  ...require("./documents.cjs"),
});
