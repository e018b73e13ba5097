package democracy

import "slices"

// tabLink is a tab, or one of its pages. Label is a message's id.
type tabLink struct {
	name    string
	Path    string
	Label   string
	Current bool
}

// tabs group the pages. Each opens at its first.
var tabs = []struct {
	label string
	pages []tabLink
}{
	{"democracy.tab.today", []tabLink{{name: "today", Path: basePath}}},
	{"democracy.tab.me", []tabLink{
		{name: "history", Path: basePath + "/history", Label: "democracy.tab.history"},
		{name: "profile", Path: basePath + "/profile", Label: "site.profile"},
	}},
	{"democracy.tab.statistics", []tabLink{
		{name: "statistics", Path: basePath + "/statistics", Label: "democracy.stats.boards"},
		{name: "data", Path: basePath + "/data", Label: "democracy.data.title"},
	}},
	{"common.rules", []tabLink{
		{name: "about", Path: basePath + "/about", Label: "democracy.tab.about"},
		{name: "faq", Path: basePath + "/faq", Label: "democracy.tab.faq"},
	}},
}

func (f frame) isAt(page tabLink) bool { return page.name == f.Tab }

// Tabs are the four links at the top of every page.
func (f frame) Tabs() (links []tabLink) {
	for _, tab := range tabs {
		first := tab.pages[0]
		if first.name == "statistics" && f.MembersOnly && f.View.You == nil {
			first = tab.pages[1] // The leaderboards would only ask a visitor to log in.
		}
		links = append(links, tabLink{Path: first.Path, Label: tab.label, Current: slices.ContainsFunc(tab.pages, f.isAt)})
	}
	return links
}

// TabPages are those of the current tab, if it has several.
func (f frame) TabPages() (links []tabLink) {
	for _, tab := range tabs {
		if len(tab.pages) > 1 && slices.ContainsFunc(tab.pages, f.isAt) {
			for _, page := range tab.pages {
				page.Current = f.isAt(page)
				links = append(links, page)
			}
		}
	}
	return links
}
