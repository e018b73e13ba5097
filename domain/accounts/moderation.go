package accounts

import (
	"strings"
	"time"

	"parlor/domain"
)

const byAdmin = "admin"

// ErrNoAccount is for the admin, who may know which usernames exist.
var ErrNoAccount = error(domain.NewRefusal(domain.NotFound, "username", "api.noSuchAccount"))

// Rename gives an account another username. Only the admin may send it.
type Rename struct {
	domain.IsCommand
	// Account, if it is set, outranks Username.
	Account  string
	Username string
	To       string
}

// Remove erases an account, as Delete does, and bars its identities from a members-only game.
// Only the admin may send it.
type Remove struct {
	domain.IsCommand
	Account string
}

// AccountRenamed changes a username. Its text is empty once the account is deleted.
type AccountRenamed struct {
	Account  string `json:"account"`
	Username string `json:"-"`
	By       string `json:"by"`
}

// EventType implements domain.Event.
func (*AccountRenamed) EventType() string { return "AccountRenamed" }

// Vault implements domain.Vaulted.
func (e *AccountRenamed) Vault() (subject string, fields map[string]*string) {
	return e.Account, map[string]*string{"username": &e.Username}
}

// Listing is what the admin may see of an account.
type Listing struct {
	ID        string    `json:"id"`
	Username  string    `json:"username"`
	CreatedAt time.Time `json:"createdAt"`
}

// Listings lists every account, in no order.
func (g *Game) Listings() []Listing {
	list := make([]Listing, 0, len(g.accounts))
	for _, a := range g.accounts {
		list = append(list, a.listing())
	}
	return list
}

func (a *account) listing() Listing {
	return Listing{ID: a.ID, Username: a.Username, CreatedAt: a.CreatedAt}
}

// sortKeyGap parts the two halves of a sort key, and sorts before any letter.
const sortKeyGap = "\x00"

func (a *account) sortKey() string { return domain.SearchKey(a.Username) + sortKeyGap + a.ID }

// Found is a page of the accounts that a search finds, by username.
type Found struct {
	Listings []Listing
	// Total counts those of all pages.
	Total int
	// Last is the sort key that the next page comes after, or "" if there is none.
	Last string
}

// Search lists up to size accounts after a sort key whose usernames have a text, whatever its case or accents.
func (g *Game) Search(text, after string, size int) Found {
	text = domain.SearchKey(text)
	matches := func(key string) bool {
		name, _, _ := strings.Cut(key, sortKeyGap)
		return strings.Contains(name, text)
	}
	found := Found{Listings: []Listing{}, Total: g.directory.Len()}
	if text != "" {
		g.directory.Scan(func(key string, _ *account) bool {
			if !matches(key) {
				found.Total--
			}
			return true
		})
	}
	var last string
	g.directory.Ascend(after, func(key string, a *account) bool {
		if key == after || !matches(key) {
			return true
		}
		if len(found.Listings) == size {
			found.Last = last
			return false
		}
		found.Listings = append(found.Listings, a.listing())
		last = key
		return true
	})
	return found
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

func (g *Game) rename(cmd Rename, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	to, err := domain.CleanName("to", cmd.To)
	a := g.Find(cmd.Account, cmd.Username)
	holder := g.names[NameKey(to)]
	switch {
	case err != nil:
		return nil, err
	case a == nil && cmd.Account == "" && holder != nil && holder.formerName != "" && holder.formerName == NameKey(cmd.Username):
		return nil, nil // A repeat of the rename that has just been made.
	case a == nil:
		return nil, ErrNoAccount
	case a.Username == to:
		return nil, nil
	case g.taken(to, g.accounts[a.ID]):
		return nil, domain.NewRefusal(domain.Conflict, "to", "refusal.usernameTaken")
	}
	return []domain.Event{&AccountRenamed{Account: a.ID, Username: to, By: byAdmin}}, nil
}

func (g *Game) remove(cmd Remove, env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	a := g.accounts[cmd.Account]
	if a == nil {
		return nil, nil
	}
	return append(g.barring(a.links, env), a.deletion(byAdmin)...), nil
}
