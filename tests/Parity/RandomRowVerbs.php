<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use Flow\ETL\Values\Schema;

/** The verbs that pick rows or columns, or compute a column. */
final class RandomRowVerbs
{
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomExpressions $expressions,
        private readonly Schema $schema,
        private readonly string $fresh,
    ) {}

    /** @return list<array{string, list<Part>}> */
    public function verb(): array
    {
        [$dice, $expressions, $names] = [$this->dice, $this->expressions, $this->schema->names()];
        $target = Part::constant($dice->chance(25) ? $dice->pick($names) : $this->fresh);
        $filter = static fn() => ['filter', [$expressions->condition(2)]];
        $withColumn = static fn() => ['withColumn', [$target, $expressions->any()]];

        return [$dice->pick([
            $filter,
            $filter,
            $withColumn,
            $withColumn,
            static fn() => ['filters', [Part::list([$expressions->condition(0), $expressions->condition(0)])]],
            static fn() => ['withColumns', [Part::list([Part::dsl('with_column', $target, $expressions->any())])]],
            static fn() => ['select', array_map(Part::constant(...), $dice->some($names, 5))],
            fn() => [
                'select',
                [
                    Part::list(array_map(Part::constant(...), $dice->some($names, 5))),
                    $dice->chance(70)
                        ? $expressions->any()->then('as', Part::constant($this->fresh))
                        : Part::map([$this->fresh => $expressions->any()]),
                ],
            ],
            static fn() => [
                'sortBy',
                [$expressions->number(1)->then($dice->pick(['asc', 'desc'])), Part::constant($dice->pick($names))],
            ],
            static fn() => ['withColumn', [$target, $expressions->path()]],
            fn() => $this->closure($target),
            static fn() => ['drop', [Part::constant(count($names) > 1 ? $dice->pick($names) : 'absent')]],
            fn() => ['rename', [Part::constant($dice->pick($names)), Part::constant($this->fresh)]],
            static fn() => ['limit', [Part::constant($dice->pick([0, 1, 5, 20, 50, 1000]))]],
            static fn() => ['offset', [Part::constant($dice->pick([1, 3, 20]))]],
        ])()];
    }

    private function closure(Part $target): array
    {
        $name = $this->dice->pick($this->schema->names());
        $of = static fn(Closure $closure, string $text) => new Part($closure, str_replace(
            'NAME',
            var_export($name, true),
            $text,
        ));
        $kept = $this->schema->keep($name);

        return $this->dice->pick([
            ['filter', [$of(static fn(array $row) => $row[$name] !== null, 'fn(array $row) => $row[NAME] !== null')]],
            [
                'withColumn',
                [
                    $target,
                    $of(static fn(array $row): string => get_debug_type(
                        $row[$name],
                    ), 'fn(array $row): string => get_debug_type($row[NAME])'),
                ],
            ],
            ['withColumn', [$target, $of(static fn(array $row) => $row[$name], 'fn(array $row) => $row[NAME]')]],
            [
                'map',
                [$of(static fn(array $row) => [
                    'width' => count($row),
                    ...$row,
                ], "fn(array \$row) => ['width' => count(\$row), ...\$row]")],
            ],
            [
                'map',
                [
                    $of(static fn(array $row) => $row, 'fn(array $row) => $row'),
                    new Part($kept, "schema({$kept->toString()})"),
                ],
            ],
        ]);
    }
}
