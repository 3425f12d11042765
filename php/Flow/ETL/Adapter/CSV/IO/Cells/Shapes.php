<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

/** @internal Lets one cell stand for all that tell inference the same. The native sampler's `Shape` is its twin. */
final class Shapes
{
    /** No float loses a digit of these. */
    private const NUMBER = '(?!-0$)-?+(?=.{1,15}$|(?=\d{1,11}\.).{16,18}$)(?:0|[1-9]\d*+)(?:\.\d++)?';

    /** Values that are like any other with digits in the same places. */
    private const PLAIN =
        '/^(?:'
            . self::NUMBER
            . '|'
            . IsoTime::USUAL_DAY
            . '(?:'
            . IsoTime::USUAL_CLOCK
            . IsoTime::USUAL_OFFSET
            . '?)?|(?i:true|false)|)$/D';

    /** Starts with a letter, and not as a boolean, a float, a UUID, a date, a null marker or an amount of money can. */
    private const TEXT = '/^(?!tru|fal|nan|inf|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|[\da-f]{8}|n.{0,3} *$|..?\$|... \D?\d)[a-z]/Di';

    /** Whether it is text in every regional spelling. */
    public static function isText(string $cell): bool
    {
        return preg_match(self::TEXT, $cell) === 1;
    }

    /**
     * @param array<int, string> $cells
     * @return array{list<string>, list<int>} the first cell of each shape, in their order, and how many it stands for
     */
    public static function condense(array $cells): array
    {
        // Each test returns the cells that fail it, so the likelier one goes first.
        if (self::isText((string) reset($cells))) {
            $rest = Cells::without(self::TEXT, $cells);
            $odd = Cells::without(self::PLAIN, $rest);
            [$text, $plain] = [self::less($cells, $rest), self::less($rest, $odd)];
        } else {
            $rest = Cells::without(self::PLAIN, $cells);
            $odd = Cells::without(self::TEXT, $rest);
            [$plain, $text] = [self::less($cells, $rest), self::less($rest, $odd)];
        }

        $codes = Cells::matching('/\d/', $text);
        $counts = array_fill_keys(array_keys($odd), 1);

        foreach (array_filter([$codes, self::less($text, $codes)]) as $alike) {
            $counts[(int) array_key_first($alike)] = count($alike);
        }

        if ($plain !== []) {
            // A zero in front matters, as the point after it cannot group thousands.
            $lines = str_replace(["\n0", "\n-0"], ["\no", "\n-o"], "\n" . implode("\n", $plain));
            $shapes = explode("\n", strtr(substr($lines, 1), '0123456789', '##########'));
            $rows = array_keys($plain);
            $from = 0;

            // Shapes are counted in the order of their first cells.
            foreach (array_count_values($shapes) as $shape => $count) {
                while ($shapes[$from] !== $shape) {
                    $from++;
                }

                $counts[$rows[$from]] = $count;
            }
        }

        ksort($counts);

        return [array_map(static fn(int $row): string => $cells[$row], array_keys($counts)), array_values($counts)];
    }

    /**
     * @param array<int, string> $cells
     * @param array<int, string> $some of them
     * @return array<int, string>
     */
    private static function less(array $cells, array $some): array
    {
        return match (count($some)) {
            0 => $cells,
            count($cells) => [],
            default => array_diff_key($cells, $some),
        };
    }
}
