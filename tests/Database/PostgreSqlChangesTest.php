<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\InsertOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\Operation;
use Flow\ETL\Adapter\PostgreSql\IO\PostgreSqlLoader;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\PostgreSql\Exception\ClientException;

use function Flow\ETL\Adapter\PostgreSql\pgsql_delete_options;
use function Flow\ETL\Adapter\PostgreSql\pgsql_insert_options;
use function Flow\ETL\Adapter\PostgreSql\pgsql_update_options;
use function Flow\ETL\Adapter\PostgreSql\to_pgsql_table;
use function Flow\ETL\DSL\ref;
use function Flow\PostgreSql\DSL\pgsql_client;
use function Flow\PostgreSql\DSL\pgsql_connection_dsn;
use function Flow\Types\DSL\type_binary;

final class PostgreSqlChangesTest extends DatabaseTestCase
{
    private const GIVEN = [
        ['id' => 1, 'a"%s' => 'x', 'n' => 10],
        ['id' => 3, 'a"%s' => 'y', 'n' => 30],
        ['id' => 1, 'a"%s' => 'z', 'n' => null],
    ];

    protected function setUp(): void
    {
        parent::setUp();
        $this->connect(
            'client',
            'CREATE TABLE "t%" (id INTEGER CONSTRAINT "the key" UNIQUE, "a""%s" VARCHAR(3), n BIGINT)',
            'INSERT INTO "t%" VALUES (1, \'a\', 1), (2, \'b\', 2), (NULL, \'c\', 3)',
        );
    }

    public static function inserts(): array
    {
        return [
            'skip' => [InsertOptions::skipConflicts(), [1, 'a', 1]],
            'skip on a key' => [pgsql_insert_options(true, ['id']), [1, 'a', 1]],
            'upsert' => [pgsql_insert_options(conflictColumns: ['id']), [1, 'z', null]],
            'upsert on a constraint' => [InsertOptions::upsertOnConstraint('the key'), [1, 'z', null]],
            'upsert some columns' => [InsertOptions::upsertOnColumns(['id'], ['a"%s']), [1, 'z', 1]],
        ];
    }

    /** @dataProvider inserts */
    public function test_an_insert_skips_a_conflict_or_lets_the_last_row_win(InsertOptions $options, array $first): void
    {
        self::assertSame(
            [$first, [2, 'b', 2], [3, 'y', 30], [null, 'c', 3]],
            $this->after(self::GIVEN, $this->loader()->withInsertOptions($options)),
        );
    }

    public function test_an_update_lets_the_last_row_win_and_null_finds_no_row(): void
    {
        self::assertSame(
            [[1, 'z', null], [2, 'b', 2], [null, 'c', 3]],
            $this->after([...self::GIVEN, ['id' => null, 'n' => 0]], $this->updater()),
        );
    }

    public function test_a_delete_goes_by_all_of_its_keys_alone(): void
    {
        $loader = $this
            ->loader()
            ->withOperation(Operation::DELETE)
            ->withDeleteOptions(pgsql_delete_options(['id', 'n']));
        $rows = [['id' => 1, 'n' => 2, 'other' => 1], ['id' => 2, 'n' => 2], ['id' => null, 'n' => 3]];

        self::assertSame([[1, 'a', 1], [null, 'c', 3]], $this->after($rows, $loader));
    }

    public function test_an_upsert_takes_bytes_lists_identities_and_names_that_look_like_placeholders(): void
    {
        $this->execute(
            'CREATE TABLE u (id INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "b?\" BYTEA, "$1" INTEGER[])',
        );
        self::frame([['id' => 7, 'b?\\' => 'x', '$1' => [1]], ['id' => 7, 'b?\\' => "\0\\", '$1' => [2, 3]]])
            ->withColumn('b?\\', ref('b?\\')->cast(type_binary()))
            ->write(to_pgsql_table($this->db, 'u')->withInsertOptions(InsertOptions::upsertOnConstraint('u_pkey')))
            ->run();

        self::assertSame([['id' => '7', 'b?\\' => '\x005c', '$1' => '{2,3}']], $this->db->fetchAll('SELECT * FROM u'));
    }

    public function test_a_batch_may_have_more_cells_than_a_statement_takes(): void
    {
        $rows = array_map(static fn(int $id): array => ['id' => $id, 'n' => 0], range(33_000, 1));
        self::frame($rows)->collect()->write($this->updater())->run();

        self::assertSame([['n' => 0], ['n' => 0], ['n' => 3]], $this->committed('SELECT n FROM "t%" ORDER BY id'));
    }

    public function test_a_value_that_does_not_fit_undoes_the_run(): void
    {
        $frame = self::frame([['id' => 1, 'a"%s' => 'new'], ['id' => 2, 'a"%s' => 'too long']])->batchSize(1);

        self::assertFails(ClientException::class, 'too long', $frame->write($this->updater())->run(...));
        self::assertSame([], $this->committed('SELECT id FROM "t%" WHERE "a""%s" = \'new\''));
    }

    public function test_options_that_do_not_say_what_is_meant_are_refused(): void
    {
        foreach ([
            'withOperation()' => fn() => $this->loader()->withUpdateOptions(pgsql_update_options(['id'])),
            'withUpdateOptions(' => fn() => $this->loader()->withOperation(Operation::UPDATE),
            'withDeleteOptions(' => fn() => $this->loader()->withOperation(Operation::DELETE),
            'no column to set' => $this->updater(...),
            '"idd"' => fn() => $this->updater()->withUpdateOptions(pgsql_update_options(['idd'])),
            '"n"' => fn() => $this->loader()->withInsertOptions(InsertOptions::upsertOnColumns(['id'], ['n'])),
            'pgsql_delete_options()' => static fn() => pgsql_delete_options([]),
            'pgsql_update_options()' => static fn() => pgsql_update_options([]),
            'needs an upsert' => static fn() => pgsql_insert_options(updateColumns: ['n']),
            'not both' => static fn() => pgsql_insert_options(false, ['id'], 'the key'),
        ] as $message => $loader) {
            self::assertFails(InvalidArgumentException::class, $message, fn() => $this->after(self::ids(1), $loader()));
        }
    }

    public function test_connection_parameters_connect_and_do_not_show(): void
    {
        $parameters = pgsql_connection_dsn(Server::running()->dsn());

        self::assertSame([['one' => '1']], pgsql_client($parameters)->fetchAll('SELECT 1 AS one'));
        self::assertStringNotContainsString('secret', print_r(pgsql_connection_dsn('password=secret'), true));
    }

    private function loader(): PostgreSqlLoader
    {
        return to_pgsql_table($this->db, 't%');
    }

    private function updater(): PostgreSqlLoader
    {
        return $this
            ->loader()
            ->withOperation(Operation::UPDATE)
            ->withUpdateOptions(pgsql_update_options(['id']));
    }

    private function after(array $rows, PostgreSqlLoader $loader): array
    {
        self::frame($rows)->write($loader)->run();

        return array_map(array_values(...), $this->committed('SELECT * FROM "t%" ORDER BY id'));
    }
}
