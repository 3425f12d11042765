<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use DomainException;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Rows;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Frame\Fixtures\RecordingLoader;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;

final class TriggersTest extends FlowTestCase
{
    public function test_every_trigger_gives_the_rows(): void
    {
        $frame = self::flow()->read(new Numbers(4));
        $all = [['n' => 0], ['n' => 1], ['n' => 2], ['n' => 3]];
        $seen = [];
        $frame->forEach(static function (Rows $rows, FlowContext $context) use (&$seen): void {
            $seen = [...$seen, ...$rows->toArray()];
        });

        self::assertSame($all, $seen);
        self::assertSame($all, $frame->fetch()->toArray());
        self::assertSame([['n' => 0]], $frame->fetch(1)->toArray());
        self::assertSame($all, iterator_to_array($frame->getEachAsArray()));
        self::assertSame($all, array_merge(...$frame->getAsArray()));
        self::assertSame(4, $frame->count());
        self::assertNull($frame->run());
    }

    public function test_fetching_no_rows_keeps_the_schema(): void
    {
        self::assertSame(['n'], self::flow()->read(new Numbers(0))->fetch()->schema()->names());
    }

    public function test_process_reads_rows(): void
    {
        $rows = array_to_rows([['a' => 1]], schema(int_schema('a')));

        self::assertSame(2, Flow::setUp(self::config())->process($rows, $rows)->count());
    }

    public function test_tables_and_schemas_print(): void
    {
        $frame = self::flow()->read(new Numbers(30));
        $table = "+---------+\n|       n |\n| integer |\n+---------+\n|       0 |\n+---------+\n1 row shown, and there are more\n";
        $this->expectOutputString("{$table}schema\n|-- n: integer\n");

        self::assertSame($table, $frame->display(1));
        self::assertStringEndsWith("20 rows shown, and there are more\n", $frame->display());
        $frame->printRows(1);
        $frame->printSchema();
    }

    public function test_schema_and_explain_neither_read_nor_write(): void
    {
        $source = new Numbers(5);
        $loader = new RecordingLoader();
        $frame = self::flow()->read($source)->write($loader);
        $frame->schema();
        $frame->explain()->toString(Stage::execution);

        self::assertSame([0, []], [$source->batchesGiven, $loader->events]);
    }

    public function test_a_met_limit_stops_the_source(): void
    {
        $source = new Numbers(10_000_000, 1000);

        self::assertSame(4, self::flow()->read($source)->limit(4)->count());
        self::assertTrue($source->stopped);
        self::assertSame(4, $source->criteria->limit);
    }

    public function test_writes_get_the_rows_at_their_point_even_before_a_limit(): void
    {
        [$all, $odd, $top] = [new RecordingLoader(), new RecordingLoader(), new RecordingLoader()];
        self::flow()
            ->read(new Numbers(10))
            ->write($all)
            ->filter(ref('n')->mod(2)->equals(1))
            ->write($odd)
            ->limit(1)
            ->write($top)
            ->fetch(0);

        self::assertSame(range(0, 9), array_column($all->rows, 'n'));
        self::assertSame([1, 3, 5, 7, 9], array_column($odd->rows, 'n'));
        self::assertSame([['n' => 1]], $top->rows);
        self::assertSame([['closure'], ['closure'], ['closure']], [$all->events, $odd->events, $top->events]);
    }

    public function test_each_trigger_writes_again(): void
    {
        $loader = new RecordingLoader();
        $frame = self::flow()->read(new Numbers(2, exact: true))->write($loader);
        $frame->count();
        $frame->fetch();
        $frame->forEach();

        self::assertSame([0, 1, 0, 1, 0, 1], array_column($loader->rows, 'n'));
    }

    public function test_a_failure_discards_every_loader(): void
    {
        [$good, $bad] = [new RecordingLoader(), new RecordingLoader('load')];

        self::assertFails(
            DomainException::class,
            'load failed',
            self::flow()->read(new Numbers(5))->write($good)->write($bad)->run(...),
        );
        self::assertSame([['discard'], ['discard']], [$good->events, $bad->events]);
    }

    public function test_a_failed_closure_discards_the_loaders_that_are_still_open(): void
    {
        [$first, $second, $third] = [new RecordingLoader(), new RecordingLoader('closure'), new RecordingLoader()];

        self::assertFails(
            DomainException::class,
            'closure failed',
            self::flow()->read(new Numbers(5))->write($first)->write($second)->write($third)->run(...),
        );
        self::assertSame([['closure'], ['closure', 'discard'], ['discard']], [
            $first->events,
            $second->events,
            $third->events,
        ]);
    }

    public function test_an_abandoned_generator_discards_even_if_one_loader_objects(): void
    {
        [$first, $second] = [new RecordingLoader('discard'), new RecordingLoader()];
        $frame = self::flow()->read(new Numbers(50))->write($first)->write($second);

        self::assertFails(DomainException::class, 'discard failed', static fn() => $frame->get()->current());
        self::assertSame([['discard'], ['discard']], [$first->events, $second->events]);
    }

    public function test_a_file_loader_cannot_stand_twice_in_one_frame(): void
    {
        $loader = to_csv($this->path('out.csv'));

        self::assertFails(
            InvalidArgumentException::class,
            'same file loader twice',
            self::flow()->read(new Numbers(1))->write($loader)->write($loader)->run(...),
        );
        self::assertFileDoesNotExist($this->path('out.csv'));
    }
}
