const input = require("../shared/inputs.cjs");

// No client is constructed: one would look for credentials and open connections.
module.exports = {
  "@aws-sdk/client-s3": {
    load: () => require("@aws-sdk/client-s3"),
    work: (s3) => [
      s3.PutObjectRequestFilterSensitiveLog(
        new s3.PutObjectCommand({ Bucket: "b", Key: "k", SSEKMSKeyId: "id" }).input,
      ),
      new s3.NoSuchKey({ message: "gone", $metadata: {} }).name,
      s3.StorageClass,
    ],
  },
  "@aws-sdk/client-dynamodb": {
    load: () => ({ client: require("@aws-sdk/client-dynamodb"), util: require("@aws-sdk/util-dynamodb") }),
    work: ({ client, util }) =>
      input.records(50).map((row) => new client.PutItemCommand({ TableName: "rows", Item: util.marshall(row) }).input),
  },
  firebase: {
    load: () => ({
      app: require("firebase/app"),
      firestore: require("firebase/firestore"),
      auth: require("firebase/auth"),
      database: require("firebase/database"),
      storage: require("firebase/storage"),
    }),
    work: ({ app, firestore, auth, database, storage }) => [
      app.SDK_VERSION,
      firestore.Timestamp.fromMillis(1234567890123),
      new firestore.GeoPoint(12.5, 40),
      firestore.Bytes.fromUint8Array(Uint8Array.of(1, 2, 3)).toBase64(),
      auth.EmailAuthProvider.credential("user@example.com", "example"),
      database.increment(3),
      storage.StringFormat,
    ],
  },
  mongoose: {
    load: () => require("mongoose"),
    work({ Schema, Document }) {
      const schema = new Schema(
        { name: { type: String, uppercase: true }, price: { type: Number, max: 80 } },
        { _id: false },
      );
      return input.records(50).map(({ name, price }) => {
        const row = new Document({ name, price }, schema);
        return [row.toObject(), row.validateSync()?.message];
      });
    },
  },
  graphql: {
    load: () => require("graphql"),
    work: ({ buildSchema, graphqlSync }) =>
      graphqlSync({
        schema: buildSchema("type Row { id: Int! name: String price: Float } type Query { rows(count: Int): [Row] }"),
        source: "{ rows(count: 50) { id label: name price } }",
        rootValue: { rows: ({ count }) => input.records(count) },
      }),
  },
  protobufjs: {
    load: () => require("protobufjs"),
    work({ parse }) {
      const { root } = parse('syntax = "proto3"; message Row { int32 id = 1; string name = 2; double price = 3; }');
      const type = root.lookupType("Row");
      return input.records(50).map((row) => type.decode(type.encode(row).finish()));
    },
  },
  "node-forge": {
    load: () => require("node-forge"),
    work({ md, cipher, util }) {
      const digest = md.sha256.create().update(input.markdown()).digest().getBytes();
      const aes = cipher.createCipher("AES-CBC", digest);
      aes.start({ iv: digest.slice(0, 16) });
      aes.update(util.createBuffer(input.yaml()));
      aes.finish();
      return aes.output.toHex();
    },
  },
  joi: {
    load: () => require("joi"),
    work(joi) {
      const schema = joi.object({ name: joi.string().min(7), price: joi.number().max(80) }).unknown();
      return input.records().map((row) => schema.validate(row).error?.message ?? row.id);
    },
  },
  semver: {
    load: () => require("semver"),
    work: (semver) =>
      semver.sort(
        input.times(99, (n) => `${n % 4}.${n % 7}.${n}`).filter((one) => semver.satisfies(one, "^1.2 || ~3.4")),
      ),
  },
  eslint: {
    load: () => require("eslint/universal"),
    work: ({ Linter }) =>
      new Linter({ cwd: "/" }).verify(input.javascript(), {
        rules: { eqeqeq: "error", curly: "error", "no-await-in-loop": "warn", "no-unused-vars": "error" },
      }),
  },
};
