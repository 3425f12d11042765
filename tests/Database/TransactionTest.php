<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Exception;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Planning\Logical\Stage;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_insert;
use function Flow\ETL\Adapter\Doctrine\to_dbal_transaction;
use function Flow\ETL\DSL\ignore_error_handler;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\to_branch;

final class TransactionTest extends DatabaseTestCase
{
    private const TABLES = [
        'CREATE TABLE a (id INTEGER PRIMARY KEY)',
        'CREATE TABLE b (id INTEGER, CONSTRAINT small_constraint CHECK (id < 100))',
        'INSERT INTO a VALUES (0)',
    ];

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_writes_and_branches_are_committed_together_at_the_end(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        $frame = self::frame(self::ids(1, 2, 3, 4, 5))
            ->batchSize(2)
            ->write($this->transaction($this->table('a'), to_branch(ref('id')->greaterThan(3), $this->table('b'))));

        foreach ($frame->get() as $_batch) {
            self::assertSame(self::ids(0), $this->committed('SELECT id FROM a'));
        }

        self::assertSame(self::ids(0, 1, 2, 3, 4, 5), $this->committed('SELECT id FROM a ORDER BY id'));
        self::assertSame(self::ids(4, 5), $this->committed('SELECT id FROM b ORDER BY id'));
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_a_failure_in_the_last_batch_leaves_every_table_unchanged(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        $writes = $this->transaction($this->table('a'), to_branch(ref('id')->greaterThan(1), $this->table('b')));

        self::assertFails(
            Exception::class,
            'constraint',
            static fn() => self::frame(self::ids(1, 2, 3, 4, 100))
                ->batchSize(2)
                ->write($writes)
                ->run(),
        );
        $this->assertUnchanged();

        self::frame(self::ids(7))->write($writes)->run();
        self::assertSame(self::ids(7), $this->committed('SELECT id FROM b'));
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_a_failure_after_the_writes_rolls_them_back(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        $frame = self::frame(self::ids(1, 2, 3))
            ->batchSize(1)
            ->write($this->transaction($this->table('a'), $this->table('b')))
            ->withColumn('x', lit(1)->divide(ref('id')->minus(3)));

        self::assertFails(EvaluationException::class, 'zero', $frame->fetch(...));
        $this->assertUnchanged();
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_an_abandoned_run_rolls_back(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        self::frame(self::ids(1, 2, 3))
            ->batchSize(1)
            ->write($this->transaction($this->table('a'), $this->table('b')))
            ->get()
            ->current();

        $this->assertUnchanged();
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_an_error_handler_cannot_make_it_commit_a_part(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        $frame = self::frame(self::ids(1, 100, 3))
            ->batchSize(1)
            ->onError(ignore_error_handler())
            ->write($this->transaction($this->table('a'), $this->table('b')));

        self::assertFails(DatabaseException::class, 'rolled back', $frame->run(...));
        $this->assertUnchanged();
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_no_file_is_published_when_the_database_refuses_the_last_row(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        $frame = self::frame(self::ids(1, 100))
            ->write(to_csv($this->path('out.csv')))
            ->write($this->transaction($this->table('b')));

        self::assertFails(Exception::class, 'constraint', $frame->run(...));
        self::assertFileDoesNotExist($this->path('out.csv'));
    }

    /** @dataProvider postgresDrivers */
    #[DataProvider('postgresDrivers')]
    public function test_a_commit_that_fails_is_reported_and_frees_the_connection(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE a (id INTEGER UNIQUE DEFERRABLE INITIALLY DEFERRED)');
        $write = $this->transaction($this->table('a'));

        self::assertFails(Exception::class, 'duplicate key', self::frame(self::ids(1, 1))->write($write)->run(...));
        self::frame(self::ids(2))->write($write)->run();
        self::assertSame(self::ids(2), $this->committed('SELECT id FROM a'));
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_it_stays_inside_the_transaction_of_the_application(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        $this->db->beginTransaction();
        self::frame(self::ids(1))
            ->write($this->transaction($this->table('a'), $this->table('b')))
            ->run();
        self::assertSame(self::ids(1), self::read($this->source('SELECT id FROM b')));
        $this->db->rollBack();

        $this->assertUnchanged();
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_the_application_can_commit_after_a_write_has_failed(string $driver): void
    {
        $this->connect($driver, ...self::TABLES);
        $this->db->beginTransaction();
        $this->execute('INSERT INTO b VALUES (9)');
        $frame = self::frame(self::ids(1, 100));

        self::assertFails(Exception::class, 'constraint', $frame->write($this->table('b'))->run(...));
        self::assertFails(
            Exception::class,
            'constraint',
            $frame->batchSize(1)->write($this->transaction($this->table('b')))->run(...),
        );
        $this->db->commit();
        self::assertSame(self::ids(9), $this->committed('SELECT id FROM b'));
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_one_connection_serves_the_source_and_the_writes(string $driver): void
    {
        $this->connect($driver, ...self::TABLES, ...['INSERT INTO a VALUES (1), (2), (3), (4)']);
        $frame = self::flow()->read($this->source('SELECT id FROM a ORDER BY id')->withPageSize(2));
        $frame->write($this->transaction($this->table('b')))->run();
        $frame->write($this->table('b'))->run();

        self::assertSame(self::ids(0, 0, 1, 1, 2, 2, 3, 3, 4, 4), $this->committed('SELECT id FROM b ORDER BY id'));
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_a_write_that_it_could_not_roll_back_is_refused(string $driver): void
    {
        $this->connect($driver);
        $foreign = $this->table('a');
        $this->db = $this->connection();

        foreach ([$foreign, to_branch(lit(true), $foreign), to_csv($this->path('out.csv'))] as $write) {
            self::assertFails(
                InvalidArgumentException::class,
                'could not roll back',
                fn() => $this->transaction($write),
            );
        }
    }

    public function test_equal_parameter_arrays_share_a_transaction(): void
    {
        $this->connect('pdo_sqlite', ...self::TABLES);
        $same = $this->parameters();
        $write = to_dbal_transaction($same, to_dbal_table_insert($same, 'a'), to_dbal_table_insert($same, 'b'));

        self::assertFails(
            Exception::class,
            'constraint',
            self::frame(self::ids(1, 100))->batchSize(1)->write($write)->run(...),
        );
        $this->assertUnchanged();
    }

    public function test_explain_shows_it(): void
    {
        $this->connect('pdo_sqlite');
        $plan = self::frame(self::ids(1))
            ->write($this->transaction($this->table('a')))
            ->explain();

        self::assertStringContainsString('#3 Transaction', $plan->toString());
        self::assertStringContainsString('Transaction: DBAL', $plan->toString(Stage::physical));
    }

    private function assertUnchanged(): void
    {
        self::assertSame(self::ids(0), self::read($this->source('SELECT id FROM a UNION ALL SELECT id FROM b')));
    }
}
