<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Closure;
use DomainException;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Rows;
use Flow\Tests\Chain\Fixtures\BatchSizes;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Frame\Fixtures\RecordingLoader;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\add_row_index;
use function Flow\ETL\DSL\aggregate;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\limit;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sort_by;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\to_branch;
use function Flow\ETL\DSL\to_output;
use function Flow\ETL\DSL\to_transformation;

final class BranchTest extends ChainTestCase
{
    public function test_each_branch_gets_its_rows_and_the_frame_keeps_all(): void
    {
        $small = [];
        $frame = self::numbers(7)
            ->write(to_branch(ref('n')->mod(2)->equals(0), to_csv($this->path('even.csv'))))
            ->write(to_branch(ref('n')->greaterThan(0), to_branch(ref('n')->lessThan(3), to_array($small))))
            ->write(to_csv($this->path('all.csv')));

        self::assertSame([0, 1], self::column($frame->limit(2)));
        self::assertSame([1, 2], array_column($small, 'n'));
        self::assertStringEqualsFile($this->path('even.csv'), "n\n0\n2\n4\n6\n");
        self::assertStringEqualsFile($this->path('all.csv'), "n\n0\n1\n2\n3\n4\n5\n6\n");
    }

    public function test_a_transformation_sees_all_rows_as_one_frame(): void
    {
        [$first, $sorted, $total, $indexed] = [[], [], [], []];
        self::numbers(7)
            ->write(to_transformation(limit(4), to_array($first)))
            ->write(to_transformation(sort_by(ref('n')->desc()), to_array($sorted)))
            ->write(to_transformation(aggregate(sum('n')), to_array($total)))
            ->write(to_transformation(add_row_index(), to_array($indexed)))
            ->run();

        self::assertSame(range(0, 3), array_column($first, 'n'));
        self::assertSame(range(6, 0), array_column($sorted, 'n'));
        self::assertSame([['n_sum' => 21]], $total);
        self::assertSame(range(0, 6), array_column($indexed, 'index'));
    }

    public function test_a_branch_keeps_pace_with_the_frame(): void
    {
        $rows = [];
        $seen = [];

        foreach (self::numbers(7)
            ->write(to_transformation(new BatchSizes(), to_array($rows)))
            ->get() as $_) {
            $seen[] = count($rows);
        }

        self::assertSame([3, 6, 7], $seen);
    }

    public function test_a_loader_in_several_branches_is_closed_once(): void
    {
        $loader = new RecordingLoader();
        self::numbers(2)
            ->write(to_branch(lit(true), $loader))
            ->write(to_branch(lit(true), $loader))
            ->run();

        self::assertSame(['closure'], $loader->events);
        self::assertCount(4, $loader->rows);
    }

    public function test_a_late_failure_in_a_branch_publishes_nothing(): void
    {
        $late = to_transformation(sort_by('n'), new RecordingLoader(failsOn: 'load'));
        $frame = self::numbers(7)
            ->write(to_csv($this->path('all.csv')))
            ->write(to_branch(lit(true), to_csv($this->path('some.csv'))))
            ->write($late);

        self::assertFails(DomainException::class, 'load failed', $frame->run(...));
        self::assertSame([], $this->names());
    }

    public function test_writes_within_a_join_wait_for_the_whole_frame(): void
    {
        $factory = new class implements ExtractorFactory {
            public function from(Rows $rows): Extractor
            {
                return new Numbers(1);
            }
        };
        $frame = self::numbers(4)
            ->write(to_csv($this->path('left.csv')))
            ->joinEach($factory, join_on(['n' => 'n']))
            ->crossJoin(self::numbers(2)->write(to_csv($this->path('right.csv'))), 'r_')
            ->collect();

        self::assertFails(
            DomainException::class,
            'load failed',
            $frame->write(new RecordingLoader(failsOn: 'load'))->run(...),
        );
        self::assertSame([], $this->names());
        self::assertSame(8, $frame->count());
        self::assertSame(['left.csv', 'right.csv'], $this->names());
    }

    public function test_an_abandoned_run_discards_its_branches(): void
    {
        $loader = new RecordingLoader();
        $batches = self::numbers(70)
            ->write(to_branch(lit(true), to_csv($this->path('some.csv'))))
            ->write(to_transformation(sort_by('n'), $loader))
            ->get();
        $batches->current();
        unset($batches);

        self::assertSame(['discard'], $loader->events);
        self::assertSame([], $this->names());
    }

    public function test_mistakes_in_a_branch_fail_before_a_row_is_read(): void
    {
        $source = new Numbers(5);
        $frame = self::flow()->read($source);
        $taken = to_csv($this->file('taken.csv', 'x'));

        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"m"',
            $frame->write(to_branch(ref('m'), to_output()))->run(...),
        );
        self::assertFails(
            RuntimeException::class,
            'already exists',
            $frame->write(to_branch(lit(true), $taken))->run(...),
        );
        self::assertSame(0, $source->batchesGiven);
    }

    public function test_a_transformation_may_ask_for_the_schema_but_not_for_the_rows(): void
    {
        $rows = [];
        $branch = static function (Closure $apply) use (&$rows) {
            return self::numbers(2)->write(to_transformation(new class($apply) implements Transformation {
                public function __construct(
                    private readonly Closure $apply,
                ) {}

                public function __invoke(DataFrame $dataFrame): DataFrame
                {
                    return ($this->apply)($dataFrame);
                }
            }, to_array($rows)));
        };

        $branch(static fn(DataFrame $frame) => $frame->rename($frame->schema()->names()[0], 'm'))->run();
        self::assertSame([['m' => 0], ['m' => 1]], $rows);
        self::assertFails(
            InvalidLogicException::class,
            'only once',
            $branch(static fn(DataFrame $frame) => $frame->crossJoin($frame, 'r_'))->run(...),
        );
        self::assertFails(
            InvalidLogicException::class,
            'must build on',
            static fn() => $branch(static fn() => self::numbers(1)),
        );
    }

    public function test_explain_shows_a_branch_beside_the_chain(): void
    {
        $plan = self::numbers(1)
            ->write(to_branch(ref('n')->equals(1), to_output()))
            ->write(to_output())
            ->explain();

        self::assertSame(<<<'PLAN'
            Outputs
            ├─ #3 Write
            │  │  Loader: StreamLoader
            │  └─ #2 Filter
            │     │  Condition: n = 1
            │     └─ #1 Read
            │           Extractor: Numbers
            └─ #4 Write
               │  Loader: StreamLoader
               └─ #1 Read (shared)

            PLAN, $plan->toString());
        self::assertStringContainsString('Side: Pipeline #0', $plan->toString(Stage::physical));
    }
}
