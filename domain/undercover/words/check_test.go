package words

import (
	"slices"
	"strings"
	"testing"
)

func rules(warnings []Warning) []string {
	var names []string
	for _, w := range warnings {
		names = append(names, w.Rule)
	}
	return slices.Compact(names)
}

// Model-labelled pairs, by the one rule that each breaks.
var labelled = map[string]string{
	RuleSynonyms: `black/dark, beautiful/pretty, big/large, sofa/couch, car/automobile, taxi/cab, begin/start, buy/purchase,
		quick/fast, doctor/physician, trash/rubbish, small/tiny, child/kid, movie/film, rock/stone, TV/television,
		shut/close, angry/furious, smart/intelligent, bike/bicycle, baby/infant, shop/store, sick/ill,
		BLACK/Dark, Sofas/Couches, cat/cats, mouse/mice, ice cream/ice-cream, ｓｏｆａ/couch, to buy/to purchase, buying/purchasing`,
	RuleIncludes: `furniture/table, animal/dog, fruit/apple, flower/daisy, bird/sparrow, vehicle/car, tool/hammer, tree/oak,
		dog/poodle, fish/salmon, sport/tennis, vegetable/carrot, insect/fly, color/red, cheese/cream cheese, coffee/espresso,
		dessert/ice cream, musical instrument/piano, talk/whisper, shoe/sandal, metal/copper, month/January,
		Furniture/TABLES, birds/geese, animals/wolves, a fruit/an apple, drink/lemonade, bird/chicken`,
	RulePartOfSpeech: `apple/eat, happy/cat, happily/happy, beautiful/beauty, sing/song, kitchen/delicious, teacher/teach,
		write/banana, tall/giraffe, Apples/Eat, slowly/turtle, cold/refrigerate`,
	RuleObscure: `trumpet/sackbut, zebra/okapi, poem/eclogue, frog/axolotl, angry/perspicacious, Axolotls/Frogs`,
	"": `coffee/tea, cat/dog, Holmes/Conan, wine/beer, boat/ship, cup/glass, snow/ice, bull/bear, rat/snake, chick/puppy,
		fox/dog, lemon/peach, star/planet, club/bar, head/heart, walk/jump, sad/angry, kiss/hug, Goofy/Pluto, Turkey/Greece,
		cat/guy, pig/cop, Cats/Dogs, bear/wolf, fly/mosquito, watch/bracelet, tie/scarf, cook/waiter, red/blue,
		hot/cold, happy/sad, sweet/sour, man/woman, boy/girl, king/queen, run/swim, swimming/running, dancing/singing,
		table/chair, car/bus, pen/pencil, saw/drill, ring/necklace, hand/foot, dog/hot dog, pig/snake, chicken/turkey,
		orange/purple, rose/tulip, spring/autumn, fall/winter, mice/rats, sushi/ramen, café/library, kangaroo/quokka, toothless/bald, lettuce/cabbage, hammock/swing, crêpe/waffle,
		T-shirt/jeans, yo-yo/kite, Apple/Google, Mars/Venus, Paris/city, mars/jupiter, Monday/Friday, Nike/Adidas,
		hamburger/hotdog, hotdogs/pizzas, Pac-Man/Tetris, Tetris/Chess, Minecraft/Tetris, icecream/cake,
		Batman/Superman, The Office/Friends, Pikachu/happy, 猫/狗, кошка/собака, Hund/Katze, 🍎/🍐, 7/11, /`,
}

func TestCheckNamesTheBrokenRule(t *testing.T) {
	for rule, pairs := range labelled {
		for pair := range strings.SplitSeq(pairs, ",") {
			a, b, _ := strings.Cut(strings.TrimSpace(pair), "/")
			for _, got := range [][]Warning{Check(a, b), Check(b, a)} {
				if !slices.Equal(rules(got), strings.Fields(rule)) {
					t.Errorf("%s/%s: got %v, want %q", a, b, got, rule)
					break
				}
			}
		}
	}
}

func TestWarningsSayWhichWordIsAtFault(t *testing.T) {
	for _, c := range [][3]string{
		{"furniture", "table", "One word includes the other: “table” is a kind of “furniture”."},
		{"table", "furniture", "One word includes the other: “table” is a kind of “furniture”."},
		{"Black", "dark", "Synonyms: “Black” and “dark” can mean the same."},
		{"apple", "eat", "Different parts of speech: “apple” is usually a noun, and “eat” a verb."},
		{"trumpet", "sackbut", "Obscure: some players may not know “sackbut”."},
	} {
		if got := Check(c[0], c[1]); len(got) != 1 || got[0].Message != c[2] {
			t.Errorf("%s/%s: got %v, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestIndexIsSmallAndCarriesItsLicences(t *testing.T) {
	if len(packedIndex) > 2_000_000 {
		t.Errorf("the index has %d bytes; the most is 2 MB", len(packedIndex))
	}
	for _, notice := range []string{"WordNet 3.0 Copyright 2006 by Princeton University", "by Kevin Atkinson"} {
		if !strings.Contains(Licences(), notice) {
			t.Errorf("the licences lack %q", notice)
		}
	}
}
