<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Column\PhpBackend;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_rows;

/** Calls of a few scalar functions over rows of every type. The seeds take the functions in turn, so none is missed. */
final class FunctionCase
{
    private const CALLS = 4;

    /** @var list<Part> */
    public array $calls = [];

    private readonly Extractor $source;

    public function __construct(int $seed)
    {
        $dice = new Dice($seed);
        $values = new RandomValues($dice, extreme: $dice->chance(70));
        $schema = RandomValues::nullableSchema(RandomValues::allTypes());
        // In short batches, since PHP answers for all the rows beside one that a kernel declines.
        $this->source = from_rows(...array_to_rows($values->rows($schema, 12), $schema, new PhpBackend())->chunks(3));
        $functions = new RandomFunctions($dice, new RandomExpressions($dice, $values, $schema));
        $names = $functions->names();

        for ($turn = $seed * self::CALLS; count($this->calls) < self::CALLS; $turn++) {
            try {
                $this->calls[] = $functions->call($names[$turn % count($names)]);
            } catch (Exception) {
                // A function may refuse a constant as soon as it is built, which involves no backend.
                continue;
            }
        }
    }

    /** The rows up to the first error, and that error. */
    public function outcome(Part $call, ConfigBuilder $config): array
    {
        $outcome = [];

        try {
            $frame = data_frame($config)->read($this->source)->withColumn('result', $call->value);
            $frame = $frame->drop(...array_keys(RandomValues::allTypes()));
            $outcome['schema'] = $frame->schema()->toString();

            foreach ($frame->getEachAsArray() as $row) {
                $outcome['rows'][] = Plain::of($row);
            }
        } catch (Exception $failure) {
            $outcome['error'] = [$failure::class, $failure->getMessage()];
        }

        return $outcome;
    }
}
