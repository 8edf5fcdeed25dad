export const formatRatio = (ratio: number): string =>
  `${ratio.toLocaleString("en-US", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 })}×`;
