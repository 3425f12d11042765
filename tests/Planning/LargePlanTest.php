<?php

declare(strict_types=1);

namespace Flow\Tests\Planning;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class LargePlanTest extends FlowTestCase
{
    public function test_a_step_for_each_of_many_columns_takes_little_memory(): void
    {
        $names = array_map(static fn(int $number): string => "k{$number}", range(1, 1500));
        $path = $this->file('wide.csv', implode(',', $names) . "\n" . implode(',', array_reverse($names)) . "\n");
        $frame = self::flow()->read(from_csv($path));

        foreach ($names as $name) {
            $frame = $frame
                ->withColumn($name, ref($name)->upper())
                ->rename($name, "{$name}!")
                ->filter(ref("{$name}!")->isNotNull());
        }

        memory_reset_peak_usage();
        $before = memory_get_usage();
        $row = $frame->fetch()->values(0);

        self::assertLessThan(48 << 20, memory_get_peak_usage() - $before);
        self::assertSame(array_map(static fn(string $name): string => "{$name}!", $names), array_keys($row));
        self::assertSame(array_map(strtoupper(...), array_reverse($names)), array_values($row));
    }

    public function test_a_long_chain_runs_and_is_freed_on_the_small_stack_of_a_fiber(): void
    {
        $script = $this->file('chain.php', <<<'PHP'
            <?php

            use function Flow\ETL\DSL\{data_frame, from_array, ref};

            require $argv[1];

            (new Fiber(static function (): void {
                $frame = data_frame()->read(from_array([['n' => 0]]));

                for ($step = 0; $step < 6000; $step++) {
                    $frame = $frame->withColumn('n', ref('n')->plus(1));
                }

                echo $frame->fetch()->values(0)['n'];
            }))->start();
            PHP);
        $php = Php::command(self::backend()->isNative(), ['fiber.stack_size' => '512K']);

        exec(
            implode(' ', array_map(escapeshellarg(...), [...$php, $script, __DIR__ . '/../../vendor/autoload.php'])),
            $output,
            $status,
        );

        self::assertSame([0, ['6000']], [$status, $output]);
    }

    public function test_the_schema_after_column_steps_equals_one_that_is_written_out(): void
    {
        $frame = self::edited();
        $expected = schema(str_schema('first'), int_schema('b', true), int_schema('a', true));

        self::assertEquals($expected, $frame->schema());
        self::assertEquals($expected, $frame->fetch()->schema());
        self::assertSame([['first' => 'x', 'b' => 2, 'a' => 3]], $frame->fetch()->toArray());
        self::assertFails(SchemaDefinitionNotUniqueException::class, '"b"', $frame->rename('a', 'b')->schema(...));
    }

    public function test_of_steps_in_a_row_the_one_that_fails_on_the_earlier_row_is_heard(): void
    {
        $frame = self::flow()
            ->read(from_array([['a' => 1, 'b' => 1], ['a' => 1, 'b' => 0], ['a' => 0, 'b' => 1]]))
            ->withColumn('x', lit(1)->mod(ref('a')));

        $failure = self::assertFails(
            EvaluationException::class,
            [],
            $frame->withColumn('y', lit(1)->mod(ref('b')))->run(...),
        );

        self::assertSame(1, $failure->rowIndex);
        self::assertSame([1], $frame->until(ref('b')->equals(1))->fetch()->reduceToArray('b'));
    }

    private static function edited(): DataFrame
    {
        return self::flow()
            ->read(from_array([['a' => 1, 'b' => 2]]))
            ->rename('a', 'first')
            ->withColumn('a', ref('first')->plus(ref('b')))
            ->withColumn('first', lit('x'));
    }
}
