<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Values\Schema;
use Flow\Tests\Chain\Fixtures\BatchSizes;

/** The verbs that cut, end, copy or check rows, and user code that can tell how the batches were cut. */
final class RandomChaining
{
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomExpressions $expressions,
        private readonly Schema $schema,
        private readonly string $fresh,
    ) {}

    public function verb(): array
    {
        [$dice, $names] = [$this->dice, $this->schema->names()];
        $column = Part::constant($dice->pick($names));
        $key = Part::constant($this->expressions->key());
        $fresh = Part::constant($this->fresh);
        $sizes = [['with', [new Part(new BatchSizes($this->fresh), "new BatchSizes('{$this->fresh}')")]]];
        $observed = $dice->chance(50) ? $sizes : [];

        return $dice->pick([
            fn() => [['until', [$this->expressions->condition(1)]]],
            static fn() => [['batchSize', [Part::constant($dice->pick([1, 4, 25]))]], ...$observed],
            static fn() => [['batchBy', [$key, Part::constant($dice->pick([null, 5]))]], ...$observed],
            static fn() => [['collect', []], ...$observed],
            static fn() => $sizes,
            fn() => [[
                'duplicateRow',
                [
                    $dice->chance(20) ? Part::dsl('ref', $key)->then('isNotNull') : $this->expressions->condition(1),
                    Part::dsl(
                        'with_column',
                        $dice->chance(30) ? $column : $fresh,
                        $dice->chance(20) ? Part::dsl('ref', $key) : $this->expressions->any(),
                    ),
                ],
            ]],
            static fn() => [[
                'renameEach',
                [$dice->pick([
                    Part::dsl('rename_style', Part::constant(StringStyles::UPPER)),
                    Part::dsl('rename_replace', Part::constant('t'), Part::constant('_t')),
                    Part::dsl('rename_map', Part::constant([$column->value => $fresh->value])),
                ])],
            ]],
            static fn() => [['with', [Part::dsl('add_row_index', $fresh)]]],
            static fn() => [['with', [Part::dsl('mask_columns', Part::list([$column]))]]],
            static fn() => [[
                'constrain',
                [Part::dsl($dice->pick(['constraint_unique', 'constraint_sorted_by']), $key)],
            ]],
            fn() => [[
                'match',
                [
                    new Part(
                        $this->schema->put($this->schema->get($column->value)->makeNullable(false)),
                        "schema(/* with {$column->text} required */)",
                    ),
                    Part::dsl($dice->pick([
                        'schema_strict_validator',
                        'schema_selective_validator',
                        'schema_evolving_validator',
                    ])),
                ],
            ]],
        ])();
    }
}
