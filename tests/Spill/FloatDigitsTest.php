<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\external_sort;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_from_json;
use function Flow\ETL\DSL\schema_to_json;

/** php.ini may tell serialize() and json_encode() to round. What is stored or handed on keeps every digit. */
final class FloatDigitsTest extends FlowTestCase
{
    protected function setUp(): void
    {
        // @mago-expect lint:no-ini-set -- the setting is what is tested
        ini_set('serialize_precision', '5');
    }

    protected function tearDown(): void
    {
        ini_restore('serialize_precision');
        parent::tearDown();
    }

    public function test_spilled_rows_and_literals(): void
    {
        $thirds = array_map(static fn(int $n): array => ['x' => $n / 3.0], range(1, 5000));
        $frame = self::flow()->read(from_array(array_reverse($thirds))->withBatchSize(500));

        self::assertSame($thirds, $frame->sortBy('x', external_sort()->memoryLimit('20K'))->fetch()->toArray());
        self::assertSame(1, $frame->filter(ref('x')->equals(1 / 3))->count());
    }

    public function test_the_metadata_of_a_schema(): void
    {
        $schema = schema(float_schema('x')->addMetadata('rate', 1 / 3));
        $flow = data_frame(self::config()->cacheDir($this->path()));
        $flow
            ->read(from_array([['x' => 1.0]], $schema))
            ->cache('rates')
            ->run();

        self::assertTrue($schema->isSame(schema_from_json(schema_to_json($schema))));
        self::assertTrue($schema->isSame($flow->read(from_cache('rates'))->schema()));
    }
}
