<?php

declare(strict_types=1);

namespace Flow\Tests\Values;

use DateTimeImmutable;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;
use PHPUnit\Framework\ExpectationFailedException;

use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\from_sequence_number;

/** What PHP itself does with a batch: compares, iterates, serializes, encodes and prints it. */
final class RowsAsValuesTest extends FlowTestCase
{
    public static function unlikeColumns(): array
    {
        return [
            'integers' => [[5, 6], [5, 7]],
            'order' => [[5, 6], [6, 5]],
            'length' => [[5], [5, 5]],
            'null and zero' => [[0, null], [null, 0]],
            'null and false' => [[false, null], [null, false]],
            'null and empty text' => [['', null], [null, '']],
            'text that is the same number' => [['007'], ['7']],
            'inside a list' => [[[0, null]], [[null, 0]]],
            'floats' => [[0.1 + 0.2], [0.3]],
            'types' => [[1], ['1']],
            'instants' => [
                [new DateTimeImmutable('2025-05-05 10:00:00.1')],
                [new DateTimeImmutable('2025-05-05 10:00:00.2')],
            ],
        ];
    }

    /** @dataProvider unlikeColumns */
    public function test_rows_are_equal_only_if_their_values_are(array $one, array $other): void
    {
        self::assertTrue(self::areEqual(self::of($one), self::of($one)));
        self::assertEquals(self::of($one), self::of($one));
        self::assertFalse(self::areEqual(self::of($one), self::of($other)));
        self::assertFalse(self::areEqual(clone self::of($one), clone self::of($other)));
        self::assertFails(
            ExpectationFailedException::class,
            [],
            static fn() => self::assertEquals(self::of($one), self::of($other)),
        );
    }

    /** @dataProvider unlikeColumns */
    public function test_so_are_columns(array $one, array $other): void
    {
        self::assertTrue(self::areEqual(self::of($one)->column('v'), self::of($one)->column('v')));
        self::assertEquals(self::of($one)->column('v'), self::of($one)->column('v'));
        self::assertFalse(self::areEqual(self::of($one)->column('v'), self::of($other)->column('v')));
        self::assertNotEquals(self::of($one)->column('v'), self::of($other)->column('v'));
    }

    public function test_neither_the_backend_nor_a_slice_makes_a_difference(): void
    {
        $plain = data_frame(config_builder()->backend(new PhpBackend()))->read(from_array([['v' => 'b']]))->fetch();
        $slice = self::of(['a', 'b'])->drop(1);

        self::assertTrue(self::areEqual($plain, $slice));
        self::assertTrue(self::areEqual($slice, $plain));
        self::assertEquals($plain, $slice);
    }

    public function test_rows_and_frames_iterate_as_arrays(): void
    {
        $frame = self::flow()->read(from_sequence_number('n', 1, 3000));
        $expected = array_map(static fn(int $n): array => ['n' => $n], range(1, 3000));

        self::assertSame($expected, iterator_to_array($frame));
        self::assertSame($expected, iterator_to_array($frame->fetch()));
        self::assertSame([], iterator_to_array($frame->fetch(0)));
    }

    public function test_serialized_rows_come_back_whole(): void
    {
        $rows = self::everyType();
        $copy = unserialize(serialize($rows));

        // On PHP 8.5, assertEquals() warns at the largest float.
        self::assertSame(0, $rows <=> $copy);
        self::assertSame(
            var_export($rows->toArray(), true),
            var_export(self::flow()->read(from_rows($copy))->fetch()->toArray(), true),
        );
        self::assertSame([4, 2], unserialize(serialize(self::of([4, 2])->column('v')))->values());
    }

    public function test_serialized_rows_open_without_the_extension(): void
    {
        $command = [
            ...Php::command(loadsExtension: false),
            ...['-r', 'require $argv[1]; echo json_encode(unserialize(file_get_contents($argv[2])));'],
            dirname(__DIR__, 2) . '/vendor/autoload.php',
            $this->file('rows', serialize(self::of(['a', null]))),
        ];

        self::assertSame('[{"v":"a"},{"v":null}]', shell_exec(implode(' ', array_map(escapeshellarg(...), $command))));
    }

    public function test_json_encode_gives_what_a_json_file_holds(): void
    {
        $rows = self::everyType();
        self::flow()
            ->read(from_rows($rows))
            ->write(to_json($this->path('rows.json')))
            ->run();

        self::assertEquals(json_decode(file_get_contents($this->path('rows.json'))), json_decode(json_encode($rows)));
        self::assertSame('[]', json_encode($rows->take(0)));
        self::assertSame('[{}]', json_encode($rows->take(1)->select()));
        self::assertSame(
            '[{"v":"2025-05-05T10:00:00.250000+00:00"}]',
            json_encode(self::of([new DateTimeImmutable('2025-05-05 10:00:00.25Z')])),
        );
    }

    public function test_a_dump_shows_the_values(): void
    {
        self::assertStringContainsString('[v] => Kyoto', print_r(self::of(['Kyoto']), true));
    }

    /** As `==`, which the linter forbids. */
    private static function areEqual(object $one, object $other): bool
    {
        return ($one <=> $other) === 0;
    }

    private static function everyType(): Rows
    {
        return self::flow()
            ->read(from_array(EveryType::rows(finite: true), EveryType::schema()))
            ->fetch();
    }

    private static function of(array $values): Rows
    {
        return self::flow()
            ->read(from_array(array_map(static fn($value) => ['v' => $value], $values)))
            ->fetch();
    }
}
