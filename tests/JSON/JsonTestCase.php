<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use Flow\ETL\Adapter\JSON\IO\Extractor\JsonExtractor;
use Flow\ETL\Adapter\JSON\IO\Extractor\JsonLinesExtractor;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;
use Throwable;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;

abstract class JsonTestCase extends FlowTestCase
{
    protected function document(string $content): JsonExtractor
    {
        return from_json($this->file('data.json', $content));
    }

    protected function lines(string ...$lines): JsonLinesExtractor
    {
        return from_json_lines($this->file('data.jsonl', implode("\n", $lines)));
    }

    /** Lines whose one column, v, holds these values. */
    protected function values(string ...$texts): JsonLinesExtractor
    {
        return $this->lines(...array_map(static fn(string $text) => "{\"v\":{$text}}", $texts));
    }

    protected static function assertUnreadable(string|array $fragments, Extractor $source): Throwable
    {
        return self::assertFails(CorruptedRecordException::class, $fragments, static fn() => self::rows($source));
    }

    protected static function rows(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->toArray();
    }
}
