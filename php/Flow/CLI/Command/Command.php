<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Failure;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\PhpFile;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\FileFormat;
use Flow\CLI\Files\InputFile;
use Flow\CLI\Files\Readers;
use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Runtime\Config;
use Symfony\Component\Console\Command\Command as SymfonyCommand;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Input\InputOption;
use Symfony\Component\Console\Output\OutputInterface;

use function Flow\ETL\DSL\data_frame;

/** @internal What the commands share: the config, their inputs, and errors that speak of the command line. */
abstract class Command extends SymfonyCommand
{
    protected const INPUT = 'A file, directory, pattern or URL, or - for standard input';

    private Config|ConfigBuilder|null $config = null;

    /** @var array<string, string> said on standard error once the command has succeeded */
    private array $notes = [];

    /** @var list<InputFile> */
    private array $inputs = [];

    /**
     * @param list<string> $names its name, and then its aliases
     * @param array<string, string> $arguments the description of each that it requires
     * @param list<InputOption> $options
     */
    protected function __construct(array $names, string $description, array $arguments, array $options = [])
    {
        parent::__construct(array_shift($names));
        $this->setAliases($names);
        $this->setDescription($description);
        $this->getDefinition()->addOptions([
            ...$options,
            Options::value('config', 'A PHP file that returns a Config or a ConfigBuilder'),
        ]);

        foreach ($arguments as $name => $text) {
            $this->addArgument($name, InputArgument::REQUIRED, $text);
        }
    }

    abstract protected function perform(Options $options, Terminal $terminal): ExitCode;

    final protected function execute(InputInterface $input, OutputInterface $output): int
    {
        $options = new Options($input);
        $config = $options->text('config');
        $this->config = $config === null ? null : PhpFile::returning($config, Config::class, ConfigBuilder::class);

        $terminal = new Terminal($output->getVerbosity() < OutputInterface::VERBOSITY_NORMAL);

        try {
            $code = $this->perform($options, $terminal);
            $terminal->aside()->show(implode('', $this->notes));

            return $code->value;
        } catch (Exception $failure) {
            throw Failure::exitCode($failure) === ExitCode::Failure ? $this->reworded($failure) : $failure;
        }
    }

    protected function input(Options $options, string $argument): InputFile
    {
        return $this->inputs[] = new InputFile($options->argument($argument));
    }

    /** For what is allowed, but unlikely to be what was meant. */
    protected function note(string $text): void
    {
        $this->notes[$text] = "flow: {$text}\n";
    }

    /**
     * @param bool $isReadTwice whether a stream must be copied even if it is text
     * @param list<string> $verbatim the columns of a CSV file to read as they are written
     */
    protected function read(
        Options $options,
        InputFile $file,
        ?FileFormat $format = null,
        bool $isReadTwice = false,
        array $verbatim = [],
    ): DataFrame {
        $given = $options->text('input-file-format');
        $format ??= $given === null ? $file->format() : FileFormat::named($given, 'input-file-format');
        $path = $file->isStream() && ($isReadTwice || !$format->isText()) ? $file->localPath() : $file->path();

        $reader = (new Readers($options))->of($format, $path);

        if ($verbatim !== [] && $reader instanceof CSVExtractor) {
            $reader = $reader->withTypes(array_fill_keys($verbatim, 'string'));
        }

        if ($format === FileFormat::Xml && $options->text('input-xml-node-path') === null) {
            $this->note(
                'The whole XML document was one row. For a table, give the element of each row, as in '
                . '--input-xml-node-path=catalog/product, and --input-xml-columns.',
            );
        }

        return data_frame($this->config)
            ->read($reader)
            ->offset($options->number('input-file-offset'))
            ->limit($options->bound('input-file-limit', null));
    }

    protected static function watched(DataFrame $frame, Terminal $terminal): DataFrame
    {
        $progress = $terminal->progress();

        return $progress === null ? $frame : $frame->orHeartbeat($progress);
    }

    /** The engine picks its own batches. Flow's option is still taken, so that scripts which give it go on working. */
    protected static function unusedBatchSize(): InputOption
    {
        return Options::value('input-file-batch-size', 'Has no effect here: the engine picks the size of its batches');
    }

    private function reworded(Exception $failure): Exception
    {
        $message = $failure->getMessage();

        foreach ($this->inputs as $file) {
            $message = $file->renamedIn($message);
        }

        return new RuntimeException(
            $message . ($this->getDefinition()->hasOption('input-schema') ? Failure::hint($message) : ''),
            previous: $failure,
        );
    }
}
