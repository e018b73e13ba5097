package accounts

import (
	"slices"
	"strings"
	"unicode"

	"parlor/domain"
)

// NameKey is the form in which two usernames are the same.
func NameKey(username string) string {
	return strings.Join(strings.Fields(domain.Fold(username)), " ")
}

func (g *Game) setName(a *account, username string) {
	a.Username = username
	if username == "" {
		return // The account is deleted further on in the log, which has erased its name.
	}
	skeleton := domain.Skeleton(username)
	g.names[NameKey(username)] = a
	g.directory.Set(a.sortKey(), a)
	g.skeletons[skeleton] = append(g.skeletons[skeleton], a)
}

func (g *Game) dropName(a *account) {
	delete(g.names, NameKey(a.Username))
	g.directory.Delete(a.sortKey())
	skeleton := domain.Skeleton(a.Username)
	g.skeletons[skeleton] = slices.DeleteFunc(g.skeletons[skeleton], func(other *account) bool { return other == a })
	if len(g.skeletons[skeleton]) == 0 {
		delete(g.skeletons, skeleton)
	}
}

// nameTaken reports whether an account other than own has a username, or one that passes for it.
// Two that are plain ASCII may look alike, as "Tom" and "Torn" do, or numbered ones.
func (g *Game) nameTaken(username string, own *account) bool {
	if holder := g.names[NameKey(username)]; holder != nil {
		return holder != own
	}
	return slices.ContainsFunc(g.skeletons[domain.Skeleton(username)], func(a *account) bool {
		return a != own && strings.ContainsFunc(a.Username+username, func(r rune) bool { return r > unicode.MaxASCII })
	})
}

// Username is empty if there is no account with this id.
func (g *Game) Username(account string) string {
	if a := g.accounts[account]; a != nil {
		return a.Username
	}
	return ""
}

// Named finds an account by its username, however that is typed. It returns nil if there is none.
func (g *Game) Named(username string) *Account {
	a := g.names[NameKey(username)]
	if a == nil {
		return nil
	}
	return new(a.Account)
}

// Find returns the account with an id or, if that is empty, with a username. It is nil if there is none.
func (g *Game) Find(id, username string) *Account {
	if id != "" {
		username = g.Username(id)
	}
	if username == "" {
		return nil
	}
	return g.Named(username)
}
