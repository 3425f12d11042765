<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;

/** @internal Finds the type that nearly all cells of a column have, for a reader that sets the others aside. */
final class Majority
{
    /** Later cells are not counted, so that a sample of all rows takes little memory. */
    private const MOST_CELLS = 20_480;

    /** @var array<array-key, int> how often each cell occurs, or one like it */
    private array $counts = [];

    /**
     * @param array<int, string> $cells none that is missing
     * @param null|array<int, int> $counts how many cells each stands for
     */
    public function add(array $cells, ?array $counts): void
    {
        foreach (count($this->counts) < self::MOST_CELLS ? $cells : [] as $index => $cell) {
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
        $mostMisses = self::mostMisses($total);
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

    /** How many of a column's cells may be bad ones. */
    public static function mostMisses(int $total): int
    {
        return max(intdiv($total, 10), $total >= 4 ? 1 : 0);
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
