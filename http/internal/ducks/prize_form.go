package ducks

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"parlor/domain/ducks"
)

// prizeRow is a prize as it was saved or last typed.
type prizeRow struct {
	Rank string
	Name string
	Link string
	// Secret has a key on each line or, if it is Shared, one text for all winners.
	Secret string
	Shared bool
}

func (r prizeRow) blank() bool { return strings.TrimSpace(r.Name+r.Link+r.Secret) == "" }

func (r prizeRow) body() prizeBody {
	body := prizeBody{Name: r.Name, Link: r.Link, Shared: r.Shared}
	if r.Shared {
		body.Secret = r.Secret
		return body
	}
	for line := range strings.Lines(r.Secret) {
		if strings.TrimSpace(line) != "" {
			body.Secrets = append(body.Secrets, line)
		}
	}
	return body
}

// prizeForm has the rows of a form. Its script adds more.
type prizeForm struct {
	Rows []prizeRow
}

// newPrizeForm shows the prizes or, without any, one row.
func newPrizeForm(rows []prizeRow) prizeForm {
	rows = slices.DeleteFunc(rows, prizeRow.blank)
	if len(rows) == 0 {
		rows = []prizeRow{{Rank: "1"}}
	}
	return prizeForm{Rows: rows}
}

// Blank is the row that the script copies.
func (prizeForm) Blank() prizeRow { return prizeRow{} }

// Most is how many rows there may be.
func (prizeForm) Most() int { return ducks.MaxPrizes }

// savedPrizes shows a lone secret as shared wherever reading it as keys would change its meaning.
func savedPrizes(prizes []ducks.Prize) []prizeRow {
	var rows []prizeRow
	previous := 0
	for _, p := range prizes {
		row := prizeRow{
			Rank:   strconv.Itoa(p.Rank),
			Name:   p.Name,
			Link:   p.Link,
			Secret: strings.Join(p.Secrets, "\n"),
		}
		if p.HasSecret {
			row.Secret = p.Secret
			row.Shared = p.Shared || p.Rank-previous > 1 || strings.Contains(p.Secret, "\n")
		}
		rows = append(rows, row)
		previous = p.Rank
	}
	return rows
}

func typedPrizes(form url.Values) []prizeRow {
	rows := make([]prizeRow, min(len(form["prizeRank"]), len(form["prizeName"]), len(form["prizeLink"]), ducks.MaxPrizes))
	for i := range rows {
		rows[i] = prizeRow{Rank: form["prizeRank"][i], Name: form["prizeName"][i], Link: form["prizeLink"][i]}
		if i < len(form["prizeSecret"]) {
			rows[i].Secret = form["prizeSecret"][i]
		}
		if i < len(form["prizeShared"]) {
			rows[i].Shared = form["prizeShared"][i] == "true"
		}
	}
	return rows
}

// spareKeys are a prize's keys that nobody has won, one on each line.
type spareKeys struct {
	Name string
	Keys string
}

func newSpareKeys(prizes []ducks.Prize) []spareKeys {
	var spare []spareKeys
	for _, p := range prizes {
		spare = append(spare, spareKeys{Name: p.Name, Keys: strings.Join(p.Secrets, "\n")})
	}
	return spare
}
