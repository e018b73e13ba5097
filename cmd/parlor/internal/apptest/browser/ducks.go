package browser

// Choose presses an option, once the round is open.
func (b *Tab) Choose(option string) *Tab {
	b.t.Helper()
	return b.Click(`[data-option=` + option + `] button[aria-disabled=false]`)
}

// skipSuspense spares every test the seconds for which a phone keeps the winner back.
// It notes them in suspenseMs. A page with holdSuspense set waits for a call of endSuspense.
const skipSuspense = `(later => {
	window.setTimeout = (callback, ms, ...rest) => {
		if (callback.name !== "endSuspense") return later(callback, ms, ...rest);
		Object.assign(window, {suspenseMs: ms, endSuspense: callback});
		return window.holdSuspense ? 0 : later(callback);
	};
})(setTimeout)`
