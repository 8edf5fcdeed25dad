require("../shared/run.cjs")(require("../shared/language-tools.cjs"));
