<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;

/** @internal Finds the type that nearly all cells of a column have, for a reader that sets the others aside. */
final class Majority
{
    /** Later cells are not counted, so that a sample of all rows takes little memory. */
    private const MOST_CELLS = 20_480;

    /** Plain numbers, dates and datetimes, which tell the same as any other with digits in the same places. */
    private const PLAIN =
        '/^(?:-?(?=.{1,15}$)[1-9]\d*(?:\.\d+)?|-?0\.\d{1,13}'
            . '|\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?Z?)?)$/D';

    /** Text in any spelling but the user's own. */
    private const TEXT = '/^(?!tru|fal|inf|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|[\da-f]{8}-)[a-z]/i';

    /** @var array<array-key, int> how often each cell occurs, or one like it */
    private array $counts = [];

    /** @var array<array-key, string> the first cell of each shape */
    private array $firsts = [];

    /** @param bool $hasFormat whether the user's date format may give a meaning to any cell */
    public function __construct(
        private readonly bool $hasFormat,
    ) {}

    /**
     * @param array<int, string> $cells none that is missing
     * @param null|array<int, int> $counts how many cells each stands for
     */
    public function add(array $cells, ?array $counts): void
    {
        $plain = $this->hasFormat ? [] : Cells::matching(self::PLAIN, $cells);
        $text = $this->hasFormat ? [] : Cells::matching(self::TEXT, $cells);

        foreach (count($this->counts) < self::MOST_CELLS ? $cells : [] as $index => $cell) {
            if (isset($plain[$index])) {
                // A zero in front matters, as the point after it cannot group thousands.
                $shape = \strspn($cell, '-0') . \strtr($cell, '012345678', '999999999');
                $cell = $this->firsts[$shape] ??= $cell;
            } elseif (isset($text[$index])) {
                $cell = $this->firsts['text'] ??= $cell;
            }

            $this->counts[$cell] = ($this->counts[$cell] ?? 0) + ($counts[$index] ?? 1);
        }
    }

    /**
     * The most cells that one spelling makes values of one sort, if they are nine in ten, or all but one of four or more.
     *
     * @param list<null|Spelling> $spellings
     * @return null|list<string>
     */
    public function cells(array $spellings): ?array
    {
        $total = array_sum($this->counts);
        $mostMisses = max(intdiv($total, 10), $total >= 4 ? 1 : 0);
        $best = null;

        foreach ($spellings as $spelling) {
            foreach ($this->bySort($spelling, $mostMisses) as $counts) {
                $misses = $total - array_sum($counts);

                if ($misses <= $mostMisses) {
                    [$best, $mostMisses] = [$counts, $misses - 1];
                }
            }
        }

        return $best === null ? null : array_map(strval(...), array_keys($best));
    }

    /** @return array<string, array<array-key, int>> none if too many cells are text */
    private function bySort(?Spelling $spelling, int $mostMisses): array
    {
        $sorts = [];

        foreach ($this->counts as $cell => $count) {
            $text = \trim((string) $cell, ' ');
            $kind = CellKind::of(($spelling === null ? $text : $spelling->plain($text)) ?? '') ?? CellKind::Text;
            $sort = match (true) {
                // A zip code with a leading zero is no bad cell: it shows that the column is text.
                $kind->isNumber(), \preg_match('/^\+?\d+$/D', $text) === 1 => 'number',
                $kind === CellKind::DateTime, $kind === CellKind::Instant => CellKind::Date->value,
                default => $kind->value,
            };

            if ($sort !== CellKind::Text->value) {
                $sorts[$sort][$cell] = $count;
            } elseif (($mostMisses -= $count) < 0) {
                return [];
            }
        }

        return $sorts;
    }
}
