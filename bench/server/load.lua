-- For wrk, with one thread: sends each of so many turns of a case once, then stops.
-- Arguments: the case, the number of turns, and those that the case takes.
local STRIDE = 104729 -- a prime, so that its multiples visit every binding
local total, case, given
local sent, answered, refused = 0, 0, 0

local cases = {
    -- Releases the held bindings in a scattered order.
    release = {
        requests = 1,
        turn = function(number)
            local name = "job-" .. number * STRIDE % total .. "-job"
            return wrk.format("POST", "/v1/bindings/default/" .. name .. "/release")
        end,
    },
    -- Adds a job and deletes it, over one connection, which keeps the two in order.
    churn = {
        requests = 2,
        turn = function(number, template, first)
            local name = "job-" .. first + number
            local deletion = '{"delete": "job/default/' .. name .. '"}'
            return wrk.format("POST", "/v1/commands", nil, (template:gsub("NAME", name)))
                .. wrk.format("POST", "/v1/commands", nil, deletion)
        end,
    },
}

function init(arguments)
    case, total, given = cases[arguments[1]], tonumber(arguments[2]), { unpack(arguments, 3) }
end

function request()
    sent = sent + 1
    if sent > total + 1 then -- wrk spends the first request on checking this script
        return wrk.format("GET", "/healthz"):rep(case.requests)
    end
    return case.turn(sent % total, unpack(given))
end

function response(status, headers)
    if status ~= 200 then
        refused = refused + 1
    end
    if headers["Content-Type"] == "application/json" then
        answered = answered + 1
    end
    if answered == case.requests * total then
        print("finished", refused)
        io.stdout:flush()
        wrk.thread:stop()
    end
end
