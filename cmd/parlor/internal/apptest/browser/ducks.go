package browser

func (b *Tab) Choose(option string) *Tab {
	b.t.Helper()
	return b.Click(`[data-option=` + option + `] button[aria-disabled=false]`)
}
