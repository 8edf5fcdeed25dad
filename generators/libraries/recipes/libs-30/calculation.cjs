const input = require("../shared/inputs.cjs");

// Dates are in UTC or stay in local time throughout, and numbers are exact or rounded: engines and machines must agree.
const days = () => input.times(50, (n) => `20${10 + (n % 15)}-0${1 + (n % 9)}-${10 + (n % 18)}T12:00:00`);

module.exports = {
  three: {
    load: () => require("three"),
    work({ TorusKnotGeometry }) {
      const knot = new TorusKnotGeometry(10, 3, 64, 8).rotateX(1);
      knot.computeBoundingBox();
      return [knot.index.count, knot.boundingBox.max.toArray().map((value) => value.toFixed(2))];
    },
  },
  mathjs: {
    load: () => require("mathjs"),
    work: (math) =>
      [math.derivative("x^3 + 2 x sin(x)", "x"), math.evaluate("det([1, 2; 3, 4])"), math.evaluate("2 km to m")].map(
        String,
      ),
  },
  "@tensorflow/tfjs": {
    load: () => require("@tensorflow/tfjs"),
    async work(tf) {
      // Otherwise it prints advice to install a native backend.
      tf.enableProdMode();
      await tf.setBackend("cpu");
      const matrix = tf.range(0, 1024).mod(13).reshape([32, 32]);
      return matrix.matMul(matrix.transpose()).sum(1).arraySync();
    },
  },
  rxjs: {
    load: () => require("rxjs"),
    work: ({ from, filter, scan, toArray, lastValueFrom }) =>
      lastValueFrom(
        from(input.records()).pipe(
          filter(({ id }) => id % 3),
          scan((sum, { price }) => sum + price, 0),
          toArray(),
        ),
      ),
  },
  "date-fns": {
    load: () => require("date-fns"),
    work: ({ addMonths, format, parseISO }) => days().map((day) => format(addMonths(parseISO(day), 5), "PPPP")),
  },
  moment: {
    load: () => require("moment"),
    work: (moment) => days().map((day) => moment.utc(day).add(45, "days").format("dddd, MMMM Do YYYY")),
  },
  luxon: {
    load: () => require("luxon"),
    work: ({ DateTime }) =>
      days().map((day) => DateTime.fromISO(day, { zone: "utc", locale: "en-US" }).plus({ weeks: 9 }).toISOWeekDate()),
  },
  dayjs: {
    load: () => require("dayjs"),
    work: (dayjs) => days().map((day) => dayjs(day).endOf("month").format("ddd D MMM YYYY")),
  },
  ramda: {
    load: () => require("ramda"),
    work: (R) => R.pipe(R.groupBy(R.prop("group")), R.map(R.pipe(R.pluck("price"), R.median)))(input.records()),
  },
  immutable: {
    load: () => require("immutable"),
    work: ({ fromJS }) =>
      fromJS(input.records())
        .sortBy((row) => row.get("price"))
        .setIn([3, "name"], "new")
        .take(50),
  },
  "decimal.js": {
    load: () => require("decimal.js"),
    work: ({ Decimal }) => input.times(50, (n) => new Decimal(n + 2).sqrt().ln()),
  },
  "fuse.js": {
    load: () => require("fuse.js"),
    work: (Fuse) => new Fuse(input.records(), { keys: ["name"] }).search("itme 42").map(({ refIndex }) => refIndex),
  },
};
