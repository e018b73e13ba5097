package browser

// SubmitLogin fills in and sends the form that logs in or signs up.
func (b *Tab) SubmitLogin(name, password string) *Tab {
	b.t.Helper()
	return b.Fill("[name=username]", name).Fill("[name=password]", password).Click("#login button")
}
