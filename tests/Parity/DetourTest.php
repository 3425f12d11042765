<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\to_transformation;

/** Rows that go through a branch or a cache must come out as they would without it. */
final class DetourTest extends FlowTestCase
{
    /** Every second one, since the other tests have branches and caches too. */
    public static function seeds(): iterable
    {
        foreach (array_chunk(iterator_to_array(ParityTest::seeds()), 2, preserve_keys: true) as $pair) {
            yield from array_slice($pair, 0, 1);
        }
    }

    /** @dataProvider seeds */
    #[DataProvider('seeds')]
    public function test_a_pipeline_gives_the_same_rows_in_a_branch_and_from_the_cache(int $seed): void
    {
        $dice = new Dice($seed);
        $values = new RandomValues($dice, extreme: true);
        $flow = data_frame(self::config()->morselRows(7)->cacheDir($this->path('cache'))->optimizer(new Optimizer()));
        $source = $flow->read((new RandomSource($dice, $values, $this->path()))->make()->value)->batchSize(9);
        $pipeline = new RandomPipeline($dice, $values, $source);
        $branched = [];
        $branch = to_transformation($pipeline, to_array($branched));

        try {
            $source->run();
            $direct = $pipeline($source)->cache('rows')->fetch()->toArray();
        } catch (Exception) {
            self::assertFails(Exception::class, [], static fn() => $source->write($branch)->run());

            return;
        }

        self::assertSame(
            var_export($direct, true),
            var_export($flow->read(from_cache('rows'))->fetch()->toArray(), true),
        );

        // The last bits of a float aggregate depend on the batches. Discovery needs a second pass over the rows, and so
        // does a closure that declares no type.
        $isUntyped = preg_match('/=> (\$row\[.*\]|\[\'width\'.*)\)$/m', $pipeline->toString()) === 1;

        if (!$pipeline->sumsFloats && !$pipeline->uses('discover_pivot_values') && !$isUntyped) {
            $source->write($branch)->run();

            self::assertSame(var_export($direct, true), var_export($branched, true), $pipeline->toString());
        }
    }
}
