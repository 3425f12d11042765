<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation;

use Closure;
use Flow\Bridge\Symfony\HttpFoundation\Response\FlowBufferedResponse;
use Flow\Bridge\Symfony\HttpFoundation\Response\FlowStreamedResponse;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\DataDependentSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Runtime\Config;
use Flow\Filesystem\Local\MemoryFilesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Symfony\Component\HttpFoundation\HeaderUtils;

/** Turns a source or a frame into a Symfony response. */
final class DataStream
{
    /** @var array<string, string|list<string>> by the name in lower case. Proxies are to pass the rows on at once. */
    private array $headers = [
        'cache-control' => 'no-store, no-cache, must-revalidate, private',
        'x-accel-buffering' => 'no',
        'pragma' => 'no-cache',
    ];

    private int $status = 200;

    private Config|ConfigBuilder|null $config = null;

    /** @var array<Transformation|Transformer|Closure> */
    private array $transformations = [];

    private ?StreamClosure $closure = null;

    private function __construct(
        private readonly Extractor|DataFrame $source,
    ) {}

    public static function open(Extractor|DataFrame $source): self
    {
        return new self($source);
    }

    /** Names the file that a browser saves or, with `attachment: false`, shows. */
    public function as(string $name, bool $attachment = true): self
    {
        // The name may come from a user, and Symfony refuses some.
        $name = (string) preg_replace('~[/\\\\\x00-\x1F\x7F]~', '_', mb_scrub($name, 'UTF-8'));

        return $this->headers(['Content-Disposition' => HeaderUtils::makeDisposition(
            $attachment ? HeaderUtils::DISPOSITION_ATTACHMENT : HeaderUtils::DISPOSITION_INLINE,
            $name,
            (string) preg_replace('/[^ -~]|%/u', '_', $name),
        )]);
    }

    /** For a source. A frame has its own. */
    public function config(Config|ConfigBuilder $config): self
    {
        if ($this->source instanceof DataFrame) {
            throw new InvalidArgumentException('A frame has its configuration already. Pass it to data_frame().');
        }

        $this->config = $config;

        return $this;
    }

    /** @param array<string, string|list<string>> $headers to add, or to replace those of the same names */
    public function headers(array $headers): self
    {
        foreach ($headers as $name => $value) {
            $this->headers[strtolower($name)] = $value;
        }

        return $this;
    }

    public function withoutHeader(string $name): self
    {
        unset($this->headers[strtolower($name)]);

        return $this;
    }

    /** Is told when a streamed response has been sent whole. */
    public function onComplete(StreamClosure $streamClosure): self
    {
        $this->closure = $streamClosure;

        return $this;
    }

    public function status(int $status): self
    {
        $this->status = $status;

        return $this;
    }

    /** Replaces the transformations of an earlier call. */
    public function transform(Transformation|Transformer|Closure ...$transformations): self
    {
        $this->transformations = $transformations;

        return $this;
    }

    /** Runs the frame now, so any failure can still be answered with an error. */
    public function response(Output $output): FlowBufferedResponse
    {
        [$path, $memory] = [Path::from("memory://response.{$output->type()->value}"), new MemoryFilesystem()];
        $this->frame()->write($output->loader($path, $memory))->run();

        return new FlowBufferedResponse($memory->readFrom($path)->content(), $this->status, $this->headersOf($output));
    }

    /** Plans the frame now, so a missing file or column can still be answered with an error, and runs it when it is sent. */
    public function streamedResponse(Output $output): FlowStreamedResponse
    {
        $frame = $this->frame()->write($output->loader(Path::from('php://output'), new NativeLocalFilesystem()));
        $closure = $this->closure;
        self::plan($frame);

        return new FlowStreamedResponse(
            static function () use ($frame, $closure): void {
                $report = $frame->run();
                $closure?->onComplete($report);
            },
            $this->status,
            $this->headersOf($output),
        );
    }

    private static function plan(DataFrame $frame): void
    {
        try {
            $frame->schema();
        } catch (DataDependentSchemaException) {
            // The rest of the plan is made while it runs.
            return;
        }
    }

    private function frame(): DataFrame
    {
        $frame = $this->source instanceof DataFrame ? $this->source : (new Flow($this->config))->read($this->source);

        foreach ($this->transformations as $transformation) {
            $frame = $frame->with($transformation);
        }

        return $frame;
    }

    /** @return array<string, string|list<string>> */
    private function headersOf(Output $output): array
    {
        $headers = $this->headers + ['content-type' => $output->type()->toContentTypeHeader()];

        return array_combine(array_map(static fn(string $name): string => ucwords(
            $name,
            '-',
        ), array_keys($headers)), $headers);
    }
}
