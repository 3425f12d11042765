<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Error;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Native\Feed;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Runtime\Native\PlainStep;
use Flow\Native\Column;
use PHPUnit\Framework\Attributes\DataProvider;
use Throwable;

use function Flow\ETL\DSL\from_array;

/** Plans that the library never makes stand in for bugs in the engine. */
final class PanicTest extends NativeTestCase
{
    public static function places(): iterable
    {
        yield 'on the PHP thread' => [false];
        yield 'on a worker' => [true];
    }

    public function test_plan_that_cannot_be_parsed_is_an_exception(): void
    {
        $start = static fn() => new Run(null, [new PlainStep(['teleport' => 1])], new Resources());

        self::assertFails(Throwable::class, ['bad description', 'teleport'], $start);
    }

    public function test_panic_in_a_method_keeps_its_message_and_place(): void
    {
        $column = Column::fromPhysicals('{"kind": "integer"}', [1, null]);

        $this->expectException(Error::class);
        $this->expectExceptionMessageMatches('~^Rust panic: .*length.* \(at arrow-[\w.-]+/src/[\w/]+\.rs:\d+\)$~s');

        $column->contentBytes(1, 5, 0, 0);
    }

    /** @dataProvider places */
    #[DataProvider('places')]
    public function test_panic_becomes_an_exception_and_the_next_run_works(bool $isParallel): void
    {
        $rows = self::native()
            ->read(from_array(array_map(static fn(int $id): array => ['id' => $id], range(1, 500))))
            ->fetch();
        $run = static fn(array $step): array => iterator_to_array(
            (new Run(
                new Feed($rows->chunks(100), $isParallel),
                [new PlainStep($step)],
                new Resources(threads: 2, morselRows: 100),
            ))->batches($rows->schema()),
            false,
        );

        self::assertFails(
            RuntimeException::class,
            ['The native engine failed', 'out of bounds', '(at src/values/batch.rs:'],
            static fn() => $run(['rows' => ['select' => [9]]]),
        );
        self::assertCount(5, $run(['rows' => ['select' => [0]]]));
    }
}
