<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/** @internal Makes distinct names of the cells of a header. */
final class ColumnNames
{
    /**
     * A blank name becomes e00, e01 and so on by position. A repeated name gets
     * the first free suffix of _1, _2 and so on, so that no column is lost.
     *
     * @param list<string> $cells
     * @return list<string>
     */
    public static function of(array $cells): array
    {
        $written = array_map(trim(...), $cells);
        $reserved = array_fill_keys($written, true);
        $suffixes = [];
        $names = [];

        foreach ($written as $position => $name) {
            $base = $name === '' ? sprintf('e%02d', $position) : $name;
            $isTaken = $name === '' || isset($names[$base]);
            $name = $base;

            while ($isTaken && isset($reserved[$name])) {
                $suffixes[$base] = ($suffixes[$base] ?? 0) + 1;
                $name = "{$base}_{$suffixes[$base]}";
            }

            $reserved[$name] = true;
            $names[$name] = $name;
        }

        return array_values($names);
    }
}
