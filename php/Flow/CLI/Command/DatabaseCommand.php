<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\DriverManager;
use Doctrine\DBAL\Exception as DbalException;
use Doctrine\DBAL\Tools\DsnParser;
use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Package;
use Flow\CLI\Console\PhpFile;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Console\UsageException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use SensitiveParameter;
use Symfony\Component\Console\Helper\QuestionHelper;
use Symfony\Component\Console\Input\ArrayInput;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\Console\Output\ConsoleOutput;
use Symfony\Component\Console\Question\Question;

/** @internal A command that looks at a database through Doctrine DBAL. */
abstract class DatabaseCommand extends Command
{
    private const VARIABLE = 'FLOW_DB_CONNECTION_STRING';

    private const DRIVERS = [
        'mariadb' => 'pdo_mysql',
        'mysql' => 'pdo_mysql',
        'pgsql' => 'pdo_pgsql',
        'postgres' => 'pdo_pgsql',
        'postgresql' => 'pdo_pgsql',
        'sqlite' => 'pdo_sqlite',
    ];

    abstract protected function look(Connection $connection, Options $options, Terminal $terminal): void;

    final protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        Package::require(DriverManager::class, 'doctrine/dbal', 'Doctrine/DBAL');
        $file = $options->text('db-connection-file');

        try {
            $connection = $file === null
                ? self::connect(self::url($options))
                : PhpFile::returning($file, Connection::class);
            $this->look($connection, $options, $terminal);
        } catch (DbalException $failure) {
            throw new RuntimeException($failure->getMessage(), previous: $failure);
        }

        return ExitCode::Success;
    }

    protected static function connectionOption(): InputOption
    {
        return Options::value(
            'db-connection-file',
            'A PHP file that returns a DBAL Connection; or set ' . self::VARIABLE,
            'c',
        );
    }

    /** @param string $otherwise the error if nobody is there to answer */
    protected static function ask(Options $options, Question $question, string $otherwise): string
    {
        return (
            $options->mayAsk()
                ? (string) (new QuestionHelper())->ask(new ArrayInput([]), new ConsoleOutput(), $question)
                : throw new UsageException($otherwise)
        );
    }

    private static function url(Options $options): string
    {
        $url = (string) getenv(self::VARIABLE);

        return $url !== ''
            ? $url
            : self::ask(
                $options,
                (new Question('The URL of the database (not shown as you type): '))->setHidden(true),
                'Give --db-connection-file, or set '
                . self::VARIABLE
                . ' to a URL such as pgsql://user:password@host/name.',
            );
    }

    private static function connect(#[SensitiveParameter] string $url): Connection
    {
        $parameters = (new DsnParser(self::DRIVERS))->parse($url);
        $file = $parameters['path'] ?? null;

        // SQLite would make an empty database of a mistyped name.
        if ($file !== null && !is_file($file)) {
            throw new RuntimeException("Cannot read \"{$file}\": there is no such file.");
        }

        return DriverManager::getConnection($parameters);
    }
}
