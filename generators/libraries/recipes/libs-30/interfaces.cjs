const input = require("../shared/inputs.cjs");

const element = (...args) => require("react").createElement(...args);
const render = (tree) => require("react-dom/server").renderToStaticMarkup(tree);

module.exports = {
  react: {
    load: () => require("react"),
    work: ({ Children }) =>
      Children.toArray(input.records(50).map(({ id, name }) => element("li", { key: id }, name))).map(({ key }) => key),
  },
  "react-dom": {
    load: () => require("react-dom/server"),
    work: () => render(input.records().map(({ id, name }) => element("p", { key: id, style: { width: id } }, name))),
  },
  antd: {
    load: () => require("antd"),
    work({ Table }) {
      const columns = ["name", "price"].map((title) => ({ title, dataIndex: title }));
      return render(element(Table, { columns, dataSource: input.records(20), rowKey: "id" }));
    },
  },
  "@mui/material": {
    load: () => require("@mui/material"),
    work: ({ Card, Button, Chip }) =>
      render(element(Card, null, element(Button, { variant: "contained" }, "Buy"), element(Chip, { label: "New" }))),
  },
  vue: {
    load: () => require("vue"),
    work({ reactive, computed, compile }) {
      const rows = reactive(input.records());
      const total = computed(() => rows.reduce((sum, { price }) => sum + price, 0));
      const before = total.value;
      rows.splice(10, 50);
      return [before, total.value, compile("<p :title='name'>{{ name }}</p>")({ name: "row" }, []).props];
    },
  },
  echarts: {
    load: () => require("echarts"),
    work(echarts) {
      const chart = echarts.init(null, null, { renderer: "svg", ssr: true, width: 400, height: 300 });
      const data = input.records(20).map(({ price }) => price);
      chart.setOption({ animation: false, xAxis: { type: "category" }, yAxis: {}, series: [{ type: "bar", data }] });
      const picture = chart.renderToSVGString();
      chart.dispose();
      return picture;
    },
  },
  "chart.js": {
    load: () => require("chart.js"),
    work: ({ BarElement }) =>
      input.records(50).map(({ id, price }) => {
        const bar = new BarElement({ x: id, y: price, base: 100, width: 8, height: 100 - price, horizontal: false });
        return [bar.getCenterPoint(), bar.inRange(20, 50)];
      }),
  },
  d3: {
    load: () => require("d3"),
    work(d3) {
      const prices = input.records().map(({ price }) => price);
      const scale = d3.scaleLinear(d3.extent(prices), [0, 300]).nice();
      return [scale.ticks(), d3.line((_, index) => index, scale).curve(d3.curveBasis)(prices)];
    },
  },
  xstate: {
    load: () => require("xstate"),
    work({ createActor, createMachine }) {
      const states = { idle: { on: { go: "busy" } }, busy: { on: { go: "done", stop: "idle" } }, done: {} };
      const actor = createActor(createMachine({ initial: "idle", states })).start();
      return ["go", "stop", "go", "go"].map((type) => {
        actor.send({ type });
        return actor.getSnapshot().value;
      });
    },
  },
  mobx: {
    load: () => require("mobx"),
    work({ observable, autorun, runInAction }) {
      const [rows, totals] = [observable([]), []];
      const stop = autorun(() => totals.push(rows.reduce((sum, { price }) => sum + price, 0)));
      for (const row of input.records(50)) runInAction(() => rows.push(row));
      stop();
      return totals;
    },
  },
  "@reduxjs/toolkit": {
    load: () => require("@reduxjs/toolkit"),
    work({ configureStore, createEntityAdapter, createSlice }) {
      const { getInitialState, addOne } = createEntityAdapter();
      const { reducer, actions } = createSlice({ name: "rows", initialState: getInitialState(), reducers: { addOne } });
      const store = configureStore({ reducer });
      for (const row of input.records(50)) store.dispatch(actions.addOne(row));
      return store.getState();
    },
  },
  immer: {
    load: () => require("immer"),
    work: ({ produce }) =>
      produce(input.records(), (rows) => {
        for (const row of rows) row.price *= 2;
      }),
  },
};
