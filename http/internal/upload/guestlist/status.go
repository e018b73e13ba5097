package guestlist

import (
	"slices"

	"parlor/domain"
	"parlor/http/internal/upload/table"
)

// maxStatuses is how many values a column may have for the host to tick them.
const maxStatuses = 50

// These are model-written, for the languages of the pages.
var (
	// refusing matches a status that says declined, cancelled, refunded, expired or waiting.
	refusing = keyPattern(`.*(?:declin|denied|rejected|cancel|refunded|expired|waitlist|waitinglist|notattending|notgoing|notcoming|notapproved|` +
		`abgelehnt|abgesagt|storniert|erstattet|abgelaufen|warteliste|` +
		`refusé|annulé|remboursé|expiré|listedattente|` +
		`rechazad|anulad|reembolsad|caducad|vencid|listadeespera|noasist|recusad|estornad|` +
		`отклон|отказ|отмен|возврат|возвращ|истёк|листожидания|листеожидания|` +
		`拒绝|取消|退款|退票|过期|候补|不参加|辞退|却下|キャンセル|返金|払い戻し|期限切れ|欠席|不参加|` +
		`거절|취소|환불|만료|대기자|불참|مرفوض|ملغ|مسترد|منتهي|قائمةالانتظار).*|` +
		`waiting.*|refund|void(?:ed)?|wartend|enattente|e[nm]espera|ожидание|等待中?|待機中?|대기중?|(?:في)?(?:ال)?انتظار`)
	// stillComing matches a status that has such a word, and takes it back.
	stillComing = keyPattern(`(?:not|non|nicht|no|não|не|未|un|part(?:ial|ly)|teil)(?:ly|weise)?` +
		`(?:cancel|refund|expir|declin|storn|erstatt|annul|rembours|reembols|отмен|取消|退款).*|.*(?:partiel|parcial|частичн|部分|一部|부분).*`)
	noWord = keyPattern(`no|n|false|nein|non|não|нет|否|いいえ|아니[요오]|لا`)
)

// Status is one of the values in the column of statuses.
type Status struct {
	Value    string `json:"value"`
	Rows     int    `json:"rows"`
	Admitted bool   `json:"admitted"`
}

// statusColumn decides whom one column lets in.
type statusColumn struct {
	// number counts from 1.
	number int
	// admit has the keys of the values that the host admits. Without any, the words decide.
	admit map[string]bool
	// asksIfComing is set for a heading under which "no" declines.
	asksIfComing bool
	statuses     []*Status
	byCell       map[string]*Status
	byKey        map[string]*Status
}

func statusKey(value string) string { return domain.SearchKey(table.Excerpt(value)) }

func newStatusColumn(columns []table.Column, number int, body []table.Row, admit []string) *statusColumn {
	c := &statusColumn{
		number:       number,
		admit:        map[string]bool{},
		asksIfComing: replyHeading.MatchString(keyOf(columns[number-1].Heading)),
		byCell:       map[string]*Status{},
		byKey:        map[string]*Status{},
	}
	for _, value := range admit {
		c.admit[statusKey(value)] = true
	}
	for _, r := range body {
		c.statusOf(r).Rows++
	}
	return c
}

func (c *statusColumn) statusOf(r table.Row) *Status {
	cell := r.Cell(c.number - 1)
	if known := c.byCell[cell]; known != nil {
		return known
	}
	key := statusKey(cell)
	if c.byKey[key] == nil {
		c.byKey[key] = &Status{Value: table.Excerpt(cell), Admitted: c.admits(key)}
		c.statuses = append(c.statuses, c.byKey[key])
	}
	c.byCell[cell] = c.byKey[key]
	return c.byKey[key]
}

func (c *statusColumn) admits(key string) bool {
	if len(c.admit) > 0 {
		return c.admit[key]
	}
	word := keyOf(key)
	declines := refusing.MatchString(word) || (c.asksIfComing && noWord.MatchString(word))
	return !declines || stillComing.MatchString(word)
}

func (c *statusColumn) leavesOut() bool {
	return slices.ContainsFunc(c.statuses, func(s *Status) bool { return !s.Admitted })
}

// statusFilter is the columns of statuses that a row must pass. The host is shown the first.
type statusFilter []*statusColumn

// findStatuses takes the column that the host names or else, by their headings, those that leave someone out.
func findStatuses(columns []table.Column, body []table.Row, chosen Choices) (statusFilter, error) {
	const maxGuessed = 5
	if chosen.Status != "" {
		at, err := table.Pick(columns, "status", chosen.Status)
		if err != nil || at < 0 {
			return nil, err
		}
		return statusFilter{newStatusColumn(columns, at+1, body, chosen.Admit)}, nil
	}
	if len(chosen.Admit) > 0 {
		return nil, domain.BadField("status", "api.admitNeedsStatus")
	}
	numbers := columnsHeaded(columns, statusHeading)
	var found statusFilter
	for _, number := range numbers[:min(len(numbers), maxGuessed)] {
		found = append(found, newStatusColumn(columns, number, body, nil))
	}
	if !slices.ContainsFunc(found, (*statusColumn).leavesOut) {
		return found[:min(len(found), 1)], nil
	}
	return slices.DeleteFunc(found, func(c *statusColumn) bool { return !c.leavesOut() }), nil
}

// check says why a row's status leaves it out, if it does.
func (f statusFilter) check(r table.Row) error {
	for _, c := range f {
		status := c.statusOf(r)
		switch {
		case status.Admitted:
		case status.Value == "":
			return domain.Refuse(domain.Invalid, "refusal.statusMissing")
		default:
			return domain.Refuse(domain.Invalid, "refusal.statusLeftOut", "Text", status.Value)
		}
	}
	return nil
}

// shown returns the number of the column that the host is shown, or 0, and its values if they are few.
func (f statusFilter) shown() (int, []Status) {
	values := []Status{}
	if len(f) == 0 {
		return 0, values
	}
	if len(f[0].statuses) <= maxStatuses {
		for _, status := range f[0].statuses {
			values = append(values, *status)
		}
	}
	return f[0].number, values
}
