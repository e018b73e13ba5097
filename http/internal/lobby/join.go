package lobby

import (
	"bytes"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/templates"
)

func (s *Lobby) joinRoutes() []web.Route {
	join := web.Read(s.join).Keyed().Takes(web.JSONBody(joinFields{})).Sends(
		web.Redirect("A form was posted, and the browser goes on to the game's page"),
		web.Response{
			Media:       echo.MIMETextHTML,
			Description: "As any refusal. A posted form gets the page again, with the cause.",
		},
	)
	return []web.Route{
		{Pattern: "GET /player", Access: web.Anyone, Handler: web.Raw(s.enterCode)},
		{Pattern: "GET /join/:code", Access: web.Anyone, Handler: web.Raw(s.showInvitation)},
		{Pattern: "GET /j/:room/:secret", Access: web.Anyone, Handler: web.Raw(s.showInvitation)},
		{
			Pattern: "POST /join/:code",
			Access:  web.Anyone,
			Summary: "Joins by the short code",
			Batched: true,
			Handler: join,
		},
		{
			Pattern: "POST /j/:room/:secret",
			Access:  web.Anyone,
			Summary: "Joins by a link",
			Description: "A taken name gets a number. With a reference, the name must be the guest list's, and a wrong pair is 404. Otherwise " +
				"the name is ignored if the host allows generated names only, or the ticket has one. " +
				"A guest's ticket link, a reissued ticket, or the cookie of a sign-in, moves a seat that is already theirs. " +
				"Someone who has left, or who came by the code and now brings a ticket, sends their token and stays the " +
				"same person.",
			Batched: true,
			Handler: join,
		},
	}
}

// invite is a join link or a join code, as a request gave it.
type invite struct {
	ref    engine.Ref
	secret string
	// guessable marks a code, which is short enough to try at random.
	guessable bool
}

func inviteByCode(typed string) invite {
	code := domain.CleanCode(typed)
	return invite{ref: engine.Alias(room.CodeAlias(code)), secret: code, guessable: true}
}

// inviteOf ignores what chats and mailers glue to the end of a link.
func inviteOf(c echo.Context) invite {
	if code := c.Param("code"); code != "" {
		if plain, err := url.PathUnescape(code); err == nil {
			code = plain
		}
		code, _, _ = strings.Cut(code, "&")
		return inviteByCode(strings.TrimRightFunc(code, unicode.IsPunct))
	}
	secret := strings.ToUpper(c.Param("secret"))
	if end := strings.IndexFunc(secret, func(r rune) bool { return !unicode.IsUpper(r) && !unicode.IsDigit(r) }); end >= 0 {
		secret = secret[:end]
	}
	id := strings.ToUpper(c.Param("room"))
	return invite{ref: engine.Latest(id), secret: secret, guessable: len(secret) == room.CodeLength}
}

// tryInvite runs an attempt at an invite, and throttles the guessing of codes.
func tryInvite[T any](s *Lobby, c echo.Context, inv invite, attempt func() (T, error)) (found T, err error) {
	if inv.guessable {
		found, err = guessCode(s, c, inv, attempt)
	} else {
		found, err = attempt()
	}
	if errors.Is(err, engine.ErrNoStream) {
		err = room.ErrNoSuchLink
	}
	return found, err
}

type codePage struct {
	Code    string
	Refusal *domain.Refusal
}

func (s *Lobby) enterCode(c echo.Context) error {
	typed := c.QueryParam("code")
	page := func(refusal *domain.Refusal) templates.Page {
		return templates.Page{
			Title: web.Say(c, "join.heading"),
			Body:  templates.Part{Name: "code-page", Data: codePage{typed, refusal}},
		}
	}
	inv := inviteByCode(typed)
	if inv.secret == "" {
		return s.Render(c, page(nil))
	}
	if _, err := s.invitation(c, inv); domain.CodeOf(err) == domain.NotFound || domain.CodeOf(err) == domain.TooMany {
		return s.RenderRefused(c, err, page)
	}
	return c.Redirect(http.StatusSeeOther, "/join/"+url.PathEscape(inv.secret))
}

// joinFields are what a person types to join.
type joinFields struct {
	_         struct{} `schema:"Joining"`
	Name      string   `json:"name" jsonschema:"maxLength=32" doc:"After a sign-in, the provider's name stands in for it"`
	Reference string   `json:"reference" jsonschema:"maxLength=200" doc:"A guest's, in any letter case, where the mode of entry is guests"`
	PlayerID  string   `json:"playerId" doc:"In place of name, between games: takes the seat of someone who was added by name on one phone"`
}

// identity is whom a request is signed in as, or nobody.
func (s *Lobby) identity(c echo.Context) room.Identity {
	identity, ok := s.Identity(c)
	if !ok {
		return room.Identity{}
	}
	return room.Identity(identity)
}

type joinPage struct {
	room.Invitation
	Head  match.Header
	Game  *Game
	Intro string
	// OpenNames are those that joining can take, in place of a new one.
	OpenNames []room.OpenName
	// Key makes a second press of the button find the first one's seat.
	Key string
	joinFields
	Refusal *domain.Refusal
	// Providers are those to sign in with, who then lead back to Path. Identified says that it is done.
	Providers  []web.Provider
	Path       string
	Identified bool
	// Closed is set if the browser cannot join by this invite, and Seated if it goes straight to the game.
	Closed bool
	Seated bool
	// Keeps says that the browser is in already, and that joining only makes a ticket theirs.
	Keeps bool
	// Started is false during a practice round.
	Started bool
	// Preview is for chat apps, which open a link to describe it.
	Preview templates.Preview
	title   string
	abuse   string
	// live is set between two matches, when the page waits for the next.
	live templates.Live
	// next has the game page's files, which arrive while the name is typed.
	next templates.Files
}

func (p joinPage) with(refusal *domain.Refusal) templates.Page {
	p.Refusal = refusal
	page := templates.Page{
		Title:   p.title,
		Preview: p.Preview,
		Abuse:   p.abuse,
		Body:    templates.Part{Name: "join", Data: p},
		Bare:    p.Branded(),
		Live:    p.live,
		Next:    p.next,
	}
	if p.Waits() {
		page.Scripts = []string{"lobby/wait.js"}
	}
	return withLook(page, p.Head)
}

// invitation looks at an invite without spending it. If the browser cannot join by it, the page's Invitation says why.
func (s *Lobby) invitation(c echo.Context, inv invite) (joinPage, error) {
	identity := s.identity(c)
	look := func(v Visit) (joinPage, error) {
		page := s.newJoinPage(c, v, inv.secret, identity)
		if errors.Is(page.Invitation.Refusal, room.ErrNoSuchLink) {
			return joinPage{}, room.ErrNoSuchLink
		}
		return page, nil
	}
	return tryInvite(s, c, inv, func() (joinPage, error) { return readVisit(s, c, inv.ref, s.Viewer(c), look) })
}

func (s *Lobby) newJoinPage(c echo.Context, v Visit, secret string, identity room.Identity) joinPage {
	m := v.Game.Base()
	page := joinPage{
		Invitation: m.Room.Invite(secret, identity, m, domain.Env{Now: v.Now, By: v.Viewer}),
		OpenNames:  m.Room.OpenNames(secret, m, domain.Env{Now: v.Now, By: v.Viewer}),
		Head:       v.View.Head(),
		Game:       v.pages,
		Intro:      m.Intro(),
		Key:        rand.Text(),
		Providers:  s.Providers,
		Path:       c.Request().URL.EscapedPath(),
		Identified: identity.Subject != "",
		Started:    m.Started(),
		abuse:      s.AbuseURL(c, m.ID),
	}
	page.Name = page.SuggestedName
	page.place(v.Who())
	if page.Closed && m.CheckJoinable(v.Now) != nil && !m.Room.Closed() {
		page.live = v.goLive(templates.Page{}).Live
		page.live.Scripted = true
	}
	if page.Closed && s.withholds(v) {
		page.Head.Name = ""
		page.Head.Look = room.Look{}
	} else {
		page.Preview = s.preview(c, page.Head)
	}
	if !page.Closed && !page.Seated {
		game := gamePage(v)
		page.next = templates.Files{Styles: game.Styles, Scripts: game.Scripts}
	}
	page.title = web.Say(c, "join.title", "Name", page.Head.Name)
	return page
}

// place decides between the game, a refusal and the form.
func (p *joinPage) place(who match.Who) {
	in := who.Person != nil && who.Person.Status() == room.In
	hasResult := who.Seat != nil && p.Head.Over() && p.Invitation.Refusal != nil
	switch {
	case p.Settled && (in || who.Seat != nil), hasResult:
		p.Seated = true
		p.Invitation.Refusal = nil
	case p.Settled:
		p.Invitation.Refusal = room.ErrRemoved // In an earlier match, so that this one has no page of theirs.
	default:
		p.Keeps = in
	}
	p.Closed = p.Invitation.Refusal != nil && len(p.OpenNames) == 0 // A full room still has its own names.
}

func (s *Lobby) showInvitation(c echo.Context) error {
	page, err := s.invitation(c, inviteOf(c))
	switch {
	case err != nil:
		return err
	case page.Seated:
		return c.Redirect(http.StatusSeeOther, "/play/"+page.Head.ID)
	case page.Closed:
		return s.RenderRefused(c, page.Invitation.Refusal, page.with)
	}
	return s.Render(c, page.with(nil))
}

// join answers JSON with the seat. A form is answered with a redirect or its page.
func (s *Lobby) join(c echo.Context) (seatReply, error) {
	raw, err := web.ReadBody(c, web.MaxBodyBytes)
	if err != nil {
		return seatReply{}, err
	}
	// curl calls JSON a form unless it is told otherwise.
	if strings.Contains(c.Request().Header.Get("Content-Type"), "form") && !bytes.HasPrefix(web.TrimBody(raw), []byte("{")) {
		return seatReply{}, s.joinByForm(c, raw)
	}
	var body joinFields
	if err := web.DecodeJSON(raw, &body); err != nil {
		return seatReply{}, err
	}
	key, err := web.IdempotencyKey(c, domain.Holder(web.Bearer(c)), raw)
	if err != nil {
		return seatReply{}, err
	}
	return s.takeSeat(c, inviteOf(c), body, key)
}

func (s *Lobby) joinByForm(c echo.Context, raw []byte) error {
	form, err := web.ParseForm(raw)
	if err != nil {
		return err
	}
	// A closed invite is tried all the same: this may be the repeat of the press that spent it.
	page, err := s.invitation(c, inviteOf(c))
	if err != nil {
		return err
	}
	page.joinFields = joinFields{Name: form.Get("name"), Reference: form.Get("reference"), PlayerID: form.Get("playerId")}
	// A reference goes to the room even from a seat, which becomes that guest's.
	if page.Seated && page.Reference == "" {
		return c.Redirect(http.StatusSeeOther, "/play/"+page.Head.ID)
	}
	key, err := web.IdempotencyKeyFrom(c, form.Get("key"), domain.Viewer{}, nil)
	if err != nil {
		return err
	}
	seat, err := s.takeSeat(c, inviteOf(c), page.joinFields, key)
	if err != nil {
		page.Moves = page.Moves && !page.Seated // They need the field, to mend their reference.
		return s.RenderRefused(c, err, page.with)
	}
	return s.enterSeat(c, seat)
}

// enterSeat gives the browser a seat, and sends it to the game.
func (s *Lobby) enterSeat(c echo.Context, seat seatReply) error {
	s.setRoomCookie(c, seatCookie, seat.Token)
	return c.Redirect(http.StatusSeeOther, "/play/"+seat.MatchID)
}

func (s *Lobby) takeSeat(c echo.Context, inv invite, typed joinFields, key *engine.IdempotencyKey) (seatReply, error) {
	send := func() (seatReply, error) {
		token := drawToken()
		identity := s.identity(c)
		cmd := token.command(func(token string) domain.Command {
			return room.Join{
				Secret:    inv.secret,
				Name:      typed.Name,
				Reference: typed.Reference,
				Identity:  identity,
				Player:    typed.PlayerID,
				Keys:      seatKeys(token),
			}
		})
		request := engine.Request{To: inv.ref, Command: cmd, By: s.Viewer(c), IdempotencyKey: key}
		return engine.Send(web.Context(c), s.Engine, request, answerSeat(token, ""))
	}
	if typed.Reference == "" {
		return tryInvite(s, c, inv, send)
	}
	return guess(s, c, s.guesses.references, func() (seatReply, error) { return tryInvite(s, c, inv, send) })
}
