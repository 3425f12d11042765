<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use DateTimeImmutable;
use DateTimeZone;

/** Text as people write it, and a little wrong. */
final class Spellings
{
    private const WORDS = [
        'ann',
        'MC',
        "o'neil",
        'ŁÓDŹ',
        'straße',
        'İi',
        'ΟΔΟΣ',
        'Σ',
        'ǆ',
        'Москва',
        'ქართ',
        '東京',
        'หน้า',
        "e\u{301}",
        'ª',
        'Æ',
        'µ',
        '👍🏽',
        '©',
        '’',
        '–',
        ' ',
        ' ',
        '  ',
        "\t",
        "\r\n",
        "\x0b",
        "\u{a0}",
        '.',
        '-',
        '_',
        ',',
        '@',
        '1',
        '07',
        'a',
        'b',
        'ab',
    ];
    private const JSON = [
        '1',
        '-7',
        '0',
        '-0',
        '1.0',
        '12.50',
        '1e3',
        '-2.5E-7',
        '1e25',
        '1e999',
        '0.1234567890123456789',
        '9223372036854775808',
        'true',
        'false',
        'null',
        '""',
        '"a/b"',
        '"12"',
        '"\u00e9\n"',
        '"ż😀"',
        '"2024-02-29"',
        '"yes"',
        '"\u0000"',
        '[]',
        '{}',
    ];

    public function __construct(
        private readonly Dice $dice,
    ) {}

    public function text(): string
    {
        $text = $this->several(0, 7, fn(): string => $this->dice->pick(self::WORDS));

        return $this->dice->chance(3) ? "{$text}\xff" : $text;
    }

    public function number(): string
    {
        $dice = $this->dice;
        $digits = fn(): string => $this->several(0, $dice->pick([1, 3, 3, 9, 22]), static fn() => $dice->pick([
            0,
            4,
            5,
            9,
            1,
        ]));

        return $this->damaged($dice->pick(['', '', '-', '+', ' ']) . $digits() . $dice->pick(['', '.' . $digits()])
            . $dice->pick(['', '', '', '', 'e2', 'E-1', "\n"]));
    }

    public function float(): float
    {
        return $this->dice->between(-99_999, 99_999) / $this->dice->pick([1, 8, 1000, 1000, 7, 1e7, 1e-9]);
    }

    /** Often within hours of a change of the zone's clocks. */
    public function moment(string $zone): DateTimeImmutable
    {
        $changes = (new DateTimeZone($zone))->getTransitions(-2_000_000_000, 2_100_000_000);
        $seconds = match (true) {
            $changes !== false && $this->dice->chance(50) => $this->dice->pick($changes)['ts']
                + (900 * $this->dice->between(-12, 12)),
            $this->dice->chance(5) => $this->dice->between(-150_000_000_000, 300_000_000_000),
            default => $this->dice->between(-1_000_000_000, 4_000_000_000),
        };

        return DateTimeImmutable::createFromFormat(
            'U.u',
            "{$seconds}." . $this->dice->pick(['0', '25', '000999']),
        )->setTimezone(new DateTimeZone($zone));
    }

    /** The clock may show a time that the zone skips. */
    public function date(string $format, string $zone): string
    {
        $moment = $this->moment($zone);
        $text = ($this->dice->chance(30) ? $moment->setTimezone(new DateTimeZone('+01:00')) : $moment)->format($format);

        return $this->damaged($this->dice->chance(10) ? strtoupper($text) : $text);
    }

    public function json(int $depth = 2): string
    {
        $dice = $this->dice;
        $members = fn(callable $member): string => substr(
            $this->several(0, 3, static fn() => $dice->pick([',', ",\n "]) . $member()),
            1,
        );

        return match ($depth === 0 ? 0 : $dice->pick($depth === 2 ? [0, 1, 2, 2, 2, 2] : [0, 0, 0, 1, 2])) {
            0 => $dice->pick(self::JSON),
            1 => '[' . $members(fn() => $this->json($depth - 1)) . ']',
            2 => '{'
                . $members(
                    fn() => (
                        $dice->pick(['"a"', '"b"', '"\u0061"', '"0"', '""', '"ż"']) . ': ' . $this->json($depth - 1)
                    ),
                )
                . '}',
        };
    }

    /** Now and then, with a byte more, less or changed. */
    public function damaged(string $text): string
    {
        $dice = $this->dice;
        $added = $dice->pick(['', '', '0', '3', '9', ' ', "\t", 'x', ':', '-', '.', ',', ')', "\u{a0}"]);

        return match (true) {
            $dice->chance(3) => $dice->pick(['', 'n/a', 'INF']),
            $dice->chance(35) => substr_replace($text, $added, $dice->between(0, strlen($text)), $dice->between(0, 1)),
            default => $text,
        };
    }

    private function several(int $least, int $most, callable $part): string
    {
        return implode('', array_map(static fn() => $part(), array_fill(0, $this->dice->between($least, $most), null)));
    }
}
