<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http;

use Flow\ETL\Adapter\Http\IO\Extractor\HttpJsonExtractor;
use Flow\ETL\Adapter\Http\IO\Extractor\NextRequestFactory;
use Flow\ETL\Adapter\Http\IO\Extractor\Pagination\Paginator;
use Flow\ETL\Adapter\Http\IO\Extractor\Pagination\RequestOption;
use Flow\ETL\Adapter\Http\IO\Extractor\Pagination\StopWhen;
use Flow\ETL\Adapter\Http\IO\Extractor\PsrHttpClientDynamicExtractor;
use Flow\ETL\Adapter\Http\IO\Extractor\PsrHttpClientPaginatedExtractor;
use Flow\ETL\Adapter\Http\IO\Extractor\PsrHttpClientStaticExtractor;
use Flow\ETL\Values\Schema;
use Psr\Http\Client\ClientInterface;
use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\StreamFactoryInterface;

/**
 * Reads the records of a JSON API as typed rows. It throws on an error status, and waits as `Retry-After` says.
 *
 * @param string $records_path where the list is in a page, as in "data.items"; empty for the whole body
 */
function from_http_json(
    ClientInterface $client,
    RequestInterface $request,
    string $records_path = '',
    ?Paginator $paginator = null,
    ?Schema $schema = null,
): HttpJsonExtractor {
    return (new HttpJsonExtractor($client, $request, $records_path, $paginator))->typed($schema);
}

/**
 * Gives a row for the response to each request.
 *
 * @param iterable<RequestInterface> $requests
 */
function from_static_http_requests(
    ClientInterface $client,
    iterable $requests,
    ?Schema $schema = null,
): PsrHttpClientStaticExtractor {
    return (new PsrHttpClientStaticExtractor($client, $requests))->typed($schema);
}

/** Gives a row for each response, from which the factory makes the next request. */
function from_dynamic_http_requests(
    ClientInterface $client,
    NextRequestFactory $requestFactory,
    ?Schema $schema = null,
): PsrHttpClientDynamicExtractor {
    return (new PsrHttpClientDynamicExtractor($client, $requestFactory))->typed($schema);
}

/** Gives a row for the response of each page. */
function from_http_paginated(
    ClientInterface $client,
    RequestInterface $request,
    Paginator $paginator,
    ?Schema $schema = null,
): PsrHttpClientPaginatedExtractor {
    return (new PsrHttpClientPaginatedExtractor($client, $request, $paginator))->typed($schema);
}

/** Counts pages up, until one has no records. */
function http_pagination_page_number(
    RequestOption $inject,
    int $start_page = 1,
    ?int $page_size = null,
    ?RequestOption $size_option = null,
    bool $inject_on_first_request = true,
    ?string $records_path = null,
    bool $stop_on_client_error = true,
    ?StopWhen $stop_when = null,
): Paginator {
    return Paginator::pageNumber(
        $inject,
        $start_page,
        $page_size,
        $size_option,
        $inject_on_first_request,
        $records_path,
        $stop_on_client_error,
        $stop_when,
    );
}

/** Moves an offset on, until the total is reached or a page has no records. */
function http_pagination_offset(
    RequestOption $offset_option,
    RequestOption $limit_option,
    int $limit,
    int $start_offset = 0,
    ?string $total_path = null,
    bool $inject_on_first_request = true,
    bool $stop_on_client_error = true,
    ?StopWhen $stop_when = null,
): Paginator {
    return Paginator::offset(
        $offset_option,
        $limit_option,
        $limit,
        $start_offset,
        $total_path,
        $inject_on_first_request,
        $stop_on_client_error,
        $stop_when,
    );
}

/** Sends the cursor that each page gives, until one gives none. */
function http_pagination_cursor(
    string $cursor_path,
    RequestOption $inject,
    bool $stop_on_client_error = true,
    ?StopWhen $stop_when = null,
): Paginator {
    return Paginator::cursor($cursor_path, $inject, $stop_on_client_error, $stop_when);
}

/** Follows the address in each page, until one has none. */
function http_pagination_next_url(
    string $path,
    bool $stop_on_client_error = true,
    ?StopWhen $stop_when = null,
): Paginator {
    return Paginator::cursor($path, RequestOption::uri(), $stop_on_client_error, $stop_when);
}

/** Follows the `Link` header, until it has no such link. */
function http_pagination_link_header(
    string $rel = 'next',
    bool $stop_on_client_error = true,
    ?StopWhen $stop_when = null,
): Paginator {
    return Paginator::linkHeader($rel, $stop_on_client_error, $stop_when);
}

/** Sends the last value at a path such as `data.*.id`, until a page has none. */
function http_pagination_last_record_cursor(
    string $record_path,
    RequestOption $inject,
    bool $stop_on_client_error = true,
    ?StopWhen $stop_when = null,
): Paginator {
    return Paginator::cursor($record_path, $inject, $stop_on_client_error, $stop_when);
}

/** Sends the value as a query parameter. */
function http_request_option_query(string $name): RequestOption
{
    return RequestOption::query($name);
}

/** Sends the value as a header. */
function http_request_option_header(string $name): RequestOption
{
    return RequestOption::header($name);
}

/** Sets the value at a path in the request's JSON. */
function http_request_option_body(string $path, StreamFactoryInterface $stream_factory): RequestOption
{
    return RequestOption::body($path, $stream_factory);
}

/** Takes the value for the next address, which may be relative. */
function http_request_option_uri(): RequestOption
{
    return RequestOption::uri();
}

/** Stops after a page that has nothing at the path, or null. */
function http_stop_when_path_missing(string $path): StopWhen
{
    return StopWhen::pathMissing($path);
}

/** Stops after a page that has nothing at the path, or an empty list, object or text. */
function http_stop_when_empty_path(string $path): StopWhen
{
    return StopWhen::emptyPath($path);
}

/** Stops after a page that has false or 0 at the path. */
function http_stop_when_flag_false(string $path): StopWhen
{
    return StopWhen::flag($path, false);
}

/** Stops after a page that has true or 1 at the path. */
function http_stop_when_flag_true(string $path): StopWhen
{
    return StopWhen::flag($path, true);
}

/** Stops when as many records have come as the number at the path. */
function http_stop_when_total_reached(string $total_path): StopWhen
{
    return StopWhen::totalReached($total_path);
}

/** Stops after so many pages. */
function http_stop_when_max_pages(int $pages): StopWhen
{
    return StopWhen::maxPages($pages);
}

/** Stops after the page that brings the records to this many. */
function http_stop_when_max_results(int $count): StopWhen
{
    return StopWhen::maxResults($count);
}

/** Stops when one of the conditions holds. */
function http_stop_when_any_of(StopWhen ...$conditions): StopWhen
{
    return StopWhen::anyOf(...$conditions);
}

/** Stops when all of the conditions hold. */
function http_stop_when_all_of(StopWhen ...$conditions): StopWhen
{
    return StopWhen::allOf(...$conditions);
}
