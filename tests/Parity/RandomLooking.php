<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Schema;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;

/** The verbs for getting to know data. */
final class RandomLooking
{
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomValues $values,
        private readonly Schema $schema,
        private readonly RandomPipeline $pipeline,
    ) {}

    public function verb(): array
    {
        $dice = $this->dice;
        $paths = array_keys(RandomExpressions::paths($this->schema));
        $keys = Part::constant($dice->some([...$this->schema->names(), ...$paths], 2));

        return $dice->pick([
            static fn() => [['head', [Part::constant($dice->pick([0, 3, 40]))]]],
            static fn() => [[
                'sample',
                [Part::constant($dice->pick([0, 4, 30, 0.3, 0.9])), Part::constant($dice->between(0, 9))],
            ]],
            static fn() => [['valueCounts', [$keys]]],
            $this->describe(...),
            fn() => [['diff', [$this->other(), $keys]]],
        ])();
    }

    private function describe(): array
    {
        $this->pipeline->sumsFloats = true;

        return [['describe', []]];
    }

    private function other(): Part
    {
        $rows = $this->values->rows($this->schema, $this->dice->pick([0, 5, 30]));
        $frame = data_frame(config_builder()->backend(new PhpBackend()))->read(from_array($rows, $this->schema));

        return new Part($frame, count($rows) . ' rows of the same columns');
    }
}
