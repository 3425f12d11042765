<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Generator;

/**
 * The hidden columns that say where a row stands in its source. What a source cannot tell is null.
 *
 * @internal
 */
final class Places
{
    /** @return list<Definition> */
    public static function columns(): array
    {
        return [new Definition(Hidden::URI, new StringType(), true), ...self::withinFile()];
    }

    /** @return list<Definition> */
    public static function withinFile(): array
    {
        return [
            new Definition(Hidden::OFFSET, new IntegerType(), true),
            new Definition(Hidden::LINE, new IntegerType(), true),
        ];
    }

    /**
     * For a source that is no file.
     *
     * @param iterable<int, Rows> $batches by the number of their first rows, from 0
     * @param Schema $schema that of the rows, and then the places
     * @return Generator<int, Rows>
     */
    public static function numbered(iterable $batches, Schema $schema, Backend $backend): Generator
    {
        foreach ($batches as $first => $rows) {
            $count = $rows->count();
            $nulls = array_fill(0, max(0, $count), null);
            $places = [
                $backend->column(new StringType(), $nulls),
                $backend->column(new IntegerType(), $count === 0 ? [] : range($first + 1, $first + $count)),
                $backend->column(new IntegerType(), $nulls),
            ];

            yield Rows::of($schema, [...$rows->columnList(), ...$places], $count);
        }
    }
}
