<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor\Pagination;

use Flow\ETL\Adapter\Http\IO\Message\DottedPath;
use Flow\ETL\Adapter\Http\IO\Message\Exchange;

/**
 * A response, and how far the reading has come with it.
 *
 * @internal
 */
final readonly class Page
{
    /**
     * @param int $number from 1
     * @param ?int $records in this page, if that is known
     * @param ?int $results in this page and those before it
     */
    public function __construct(
        public Exchange $exchange,
        public int $number,
        public ?int $records,
        private ?int $results,
    ) {}

    public function results(): int
    {
        return (
            $this->results ?? throw $this->exchange->failure(
                'gave a body whose records cannot be counted, which the stop needs. Give the paginator a records_path or a page size, or use from_http_json().',
            )
        );
    }

    public function total(DottedPath $path): int
    {
        $total = $this->exchange->body()->value($path);

        return match (true) {
            is_numeric($total) => (int) $total,
            !$this->exchange->isSuccess() || $path->isOptional => PHP_INT_MAX,
            default => throw $this->exchange->failure(
                "gave no number at \"{$path->text}\". Check the path of the total.",
            ),
        };
    }
}
