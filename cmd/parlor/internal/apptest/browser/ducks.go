package browser

// Choose presses an option, once the round is open.
func (b *Tab) Choose(option string) *Tab {
	b.t.Helper()
	return b.Click(`[data-option=` + option + `] button[aria-disabled=false]`)
}
