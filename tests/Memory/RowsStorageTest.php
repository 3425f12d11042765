<?php

declare(strict_types=1);

namespace Flow\Tests\Memory;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Storage\FilesystemRowsStorage;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class RowsStorageTest extends FlowTestCase
{
    public function test_readers_and_a_writer_can_take_turns(): void
    {
        $storage = new FilesystemRowsStorage($this->path());
        $storage->append('a', self::rows(1));
        $storage->append('a', self::rows(2));
        $reader = $storage->read('a', self::backend());

        self::assertSame([1], $reader->current()->reduceToArray('n'));

        $storage->append('a', self::rows(3));

        self::assertSame(
            [1, 2, 3],
            Rows::concat(
                self::rows(0)->schema(),
                self::backend(),
                ...$storage->read('a', self::backend()),
            )->reduceToArray('n'),
        );

        $reader->next();

        self::assertSame([2], $reader->current()->reduceToArray('n'));
    }

    public function test_deleting_forgets_one_id(): void
    {
        $storage = new FilesystemRowsStorage($this->path());
        $storage->append('a', self::rows(1));
        $storage->append('b', self::rows(2));
        $storage->delete('a');

        self::assertSame([], iterator_to_array($storage->read('a', self::backend())));
        self::assertTrue($storage->has('b'));
    }

    public function test_one_id_has_one_schema(): void
    {
        $storage = new FilesystemRowsStorage($this->path());
        $storage->append('a', self::rows(1));

        self::assertFails(
            SchemaMismatchException::class,
            'n: integer',
            static fn() => $storage->append('a', self::rows(1)->select()),
        );
    }

    private static function rows(int $n): Rows
    {
        return array_to_rows([['n' => $n]], schema(int_schema('n')), self::backend());
    }
}
