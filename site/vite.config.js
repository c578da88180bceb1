// The content security policy allows no data: address, so nothing may be inlined.
export default { build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } } };
