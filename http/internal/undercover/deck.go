package undercover

import (
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby"
	"parlor/http/internal/undercover/wordlist"
	"parlor/http/internal/upload"
	"parlor/http/internal/web"
	"parlor/templates"
)

// deckUploads reads the pairs that hosts bring.
type deckUploads struct {
	matches  *lobby.Matches
	receiver *upload.Receiver
}

type deckQuery struct {
	upload.ListQuery
	A          string `json:"a" doc:"The column of one word, by its number from 1 or its heading. It goes with b."`
	B          string `json:"b" doc:"The column of the other word"`
	Category   string `json:"category" doc:"The column of categories, or none"`
	Difficulty string `json:"difficulty" doc:"The column of difficulties, or none"`
}

type deckReply struct {
	_ struct{} `schema:"PairList"`
	wordlist.List
	Notes []note `json:"notes,omitempty" doc:"Guesses about the whole list, which its host should check"`
}

// note tells of a guess about a whole list. Column counts from 1.
type note struct {
	Kind    string `json:"kind" jsonschema:"enum=guessedCategory"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (s *server) deckRoutes() []web.Route {
	rules := upload.ListRules(wordlist.MaxFileBytes)
	d := deckUploads{matches: s.Matches, receiver: upload.NewReceiver(s.Site, rules)}
	const body = "The body is the file as it was saved, of at most 2 MiB and 10,000 pairs; alone, or as a form's first part."
	files := []web.Content{
		{Media: "text/csv"},
		{Media: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
		upload.Form,
	}
	return []web.Route{
		{
			Pattern:     "POST " + lobby.MatchPath + "/deck/preview",
			Access:      web.Host | web.Admin,
			Summary:     "Reads a list of pairs, and changes nothing",
			Description: body,
			Params:      web.MatchID,
			Query:       deckQuery{},
			Guard:       s.guardSettings,
			Handler:     web.Read(d.read).Takes(files...).Compressed(),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/deck",
			Access:      web.Host | web.Admin,
			Summary:     "Makes a list's usable pairs the room's deck",
			Description: "In the lobby only. The reply is the preview; lines with a problem are left out of the deck. " + body,
			Params:      web.MatchID,
			Query:       deckQuery{},
			Guard:       s.guardSettings,
			Handler:     web.Read(d.supply).Takes(files...).Compressed(),
		},
		{
			Pattern: "POST /preview/:id/deck",
			Access:  web.Host | web.Admin,
			Guard:   s.guardSettings,
			Handler: web.Page(d.preview),
		},
	}
}

func deckChoices(c echo.Context) wordlist.Choices {
	return wordlist.Choices{
		Choices:    upload.TableChoices(c),
		Header:     c.QueryParam("header"),
		A:          c.QueryParam("a"),
		B:          c.QueryParam("b"),
		Category:   c.QueryParam("category"),
		Difficulty: c.QueryParam("difficulty"),
	}
}

// read reads a host's pairs in the way that the query chooses.
func (d deckUploads) read(c echo.Context) (deckReply, error) {
	chosen := deckChoices(c)
	list, err := upload.Receive(d.receiver, c, func(file []byte) (wordlist.List, error) {
		return wordlist.Parse(file, chosen)
	})
	if err != nil {
		return deckReply{}, err
	}
	for i, problem := range list.Problems {
		list.Problems[i].Explanation = upload.Explain(c, problem.Cause)
	}
	return deckReply{List: list, Notes: notesOn(list, chosen)}, nil
}

// supply deals from a list's usable pairs from now on. It answers with the
// list as it was read, so that nobody loses a line without being told.
func (d deckUploads) supply(c echo.Context) (deckReply, error) {
	reply, err := d.read(c)
	if err != nil {
		return deckReply{}, err
	}
	if len(reply.Entries) == 0 && len(reply.Problems) > 0 {
		first := reply.Problems[0]
		return deckReply{}, domain.Refuse(domain.Invalid, "refusal.noUsablePair", "Line", first.Line, "Cause", first.Cause)
	}
	deck, err := undercover.NewDeck(reply.Pairs())
	if err != nil {
		return deckReply{}, err
	}
	if err := d.matches.Do(c, undercover.Configure{Deck: deck}).Err; err != nil {
		return deckReply{}, err
	}
	return reply, nil
}

func (d deckUploads) preview(c echo.Context) (templates.Page, error) {
	return upload.Receive(d.receiver, c, func(file []byte) (templates.Page, error) {
		return deckPreview(c, file).Page(c), nil
	})
}

// notesOn names a category that neither a heading nor the host has asked for: it may be a third word.
func notesOn(list wordlist.List, chosen wordlist.Choices) []note {
	at := slices.Index(list.Format.Columns, wordlist.CategoryColumn)
	if at < 0 || list.Columns[at].Heading != "" || chosen.Category != "" {
		return nil
	}
	const guessed = "no heading names column %d, so it was taken as the category; if it is not, pick the columns, or send category=none"
	return []note{{Kind: "guessedCategory", Column: at + 1, Message: fmt.Sprintf(guessed, at+1)}}
}
