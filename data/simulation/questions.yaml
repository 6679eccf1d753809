# Simulation data written by a model. The product details and customers are made up.
# The first eight keys are four pairs of near neighbours.

import-tasks-spreadsheet:
  question: "How do I import tasks from a spreadsheet?"
  answers:
    - "Save the sheet as a CSV, then open the project and choose Project menu > Import > CSV. Match your columns to task fields on the preview screen; only the title column is required."
    - "You can bring them all in from a CSV file under Project menu > Import > CSV. The preview lets you say which column goes to which task field, and a title is the only thing each row must have."
    - "No need to retype anything: save your spreadsheet as CSV and upload it at Project menu > Import > CSV. You'll map the columns to fields in a preview, where everything but the title is optional."
  asked:
    - "How do I import tasks from Excel?"
    - "Hi, we've run our warehouse move out of a Google Sheet since March and it has about 340 rows now. I'd like each row to become a task. Is there a quicker way than typing them?"
    - "csv upload where"
    - "My predecessor left me a giant to-do list in an xlsx file. Can your app read it in?"
    - "can i bulk create tasks form a spreadsheet, i have columns for name owner and deadline"
    - "Good morning. A client has sent their snag list as a table, one defect per line, and I need those on our board by Thursday. What is the procedure? Regards, Helen Okoro"
    - "Our old tracker gave us a CSV when we closed it. What do I do with it to get the items into a project here?"
    - "I have been copying cells into new tasks one at a time for an hour. Please tell me there's a way to load the whole sheet."
    - "hey! planned the whole festival in Numbers before we found you guys, would love to move those rows over"
    - "Need to get 90 action items out of a workbook and into the Audit project. Steps please."

export-tasks-spreadsheet:
  question: "How do I export a project's tasks to a spreadsheet?"
  answers:
    - "Open the project in List view and choose Project menu > Export > CSV; the file opens in any spreadsheet app. It contains the tasks currently shown, so clear your filters first if you want them all."
    - "From List view, Project menu > Export > CSV downloads a file you can open as a spreadsheet. Active filters apply to the export, so remove them to get every task."
    - "Switch to List view, clear any filters you don't want applied, and go to Project menu > Export > CSV. You'll get the visible tasks in a file that any spreadsheet program can read."
  asked:
    - "Export tasks to CSV?"
    - "My director won't log in to anything and wants the project status as an Excel file every Friday. How can I produce one from our board?"
    - "how do i downlaod the task list so i can open it in sheets"
    - "Hello, I'd like to run a few pivot tables on our tasks by owner and status. Can I get them out as rows and columns? Thanks, Mateusz"
    - "I can see how to load a spreadsheet in. I want to go the other direction."
    - "Is there a save-as-Excel button for a project anywhere?"
    - "We finished the clinic refit last week. The auditor has asked for a table of every job with its completion date, in a file she can sort herself. Selecting the list and pasting it makes a mess."
    - "need everything on the Q3 board dumped into a spreadsheet pls"
    - "Dear team, kindly advise how a project's tasks may be extracted for use in LibreOffice Calc."
    - "Our analyst wants a csv of the open bugs in my project. Where do I get that from?"

tasks-in-google-calendar:
  question: "How do I show my task due dates in Google Calendar?"
  answers:
    - "Copy your personal link from My settings > Calendar > Task feed, then add it in Google Calendar under Other calendars > From URL. The feed is read-only, and Google can take up to a day to show changes."
    - "In Google Calendar choose Other calendars > From URL and paste the link you'll find in our app at My settings > Calendar > Task feed. Your due dates appear there read-only, with updates taking as long as a day."
    - "Subscribe to your task feed: the link is in My settings > Calendar > Task feed, and it goes into Google's Other calendars > From URL box. You can't edit tasks from Google, and changes may need up to 24 hours to appear."
  asked:
    - "Can my due dates show up in Google Calendar?"
    - "I live in gcal and keep missing deadlines because they're only in your app. How do I get them over there?"
    - "ical link for my tasks, want to add it to google"
    - "Hi there, the Google Calendar widget is the first thing I look at on my phone each morning. It would help a lot if the work assigned to me appeared on it. Is that possible? Best, Anneke"
    - "how to push task dealines to google calender"
    - "Every time someone gives me a task I make a matching all-day entry in Google by hand. Surely this can be automatic."
    - "Google is asking me for a URL to subscribe to. Where do I find the one for my tasks?"
    - "I don't need my meetings in your app. I just want what's due to be visible on the Google side."
    - "Hello, I teach part time and plan my week in the calendar that comes with Gmail. Could my marking deadlines from the workspace be sent to it?"
    - "Steps to publish my to-dos to GCal, please."

google-events-in-workspace:
  question: "How do I show my Google Calendar events in the workspace calendar?"
  answers:
    - "Go to My settings > Calendar > Connected accounts, sign in with Google and tick the calendars you want. Their events appear in your workspace calendar within five minutes and are visible only to you."
    - "Add your Google account under My settings > Calendar > Connected accounts and choose which calendars to display. Allow up to five minutes for the events to arrive; teammates won't see them."
    - "Your meetings can sit next to your tasks once you link Google at My settings > Calendar > Connected accounts. Select the calendars to include, and within five minutes the events will show, for you alone."
  asked:
    - "How do I see my Google meetings inside your calendar?"
    - "Your week view makes it look like I'm free all Tuesday, but I have six calls booked in Google. Can it pull those in so I can plan my tasks around them?"
    - "bring gcal events into the app"
    - "Hi, new here. The Calendar tab is empty apart from tasks, and all my appointments are in Google. How do I get them to appear too? Cheers, Rafi"
    - "can the workspace calender read from my google one"
    - "My deadlines already go out to Google just fine. Now I'd like the reverse, with my Google events displayed here."
    - "Do I really have to re-enter every client visit from my Gmail diary for it to show on your schedule page?"
    - "We keep the on-call rota in a Google calendar. I'd like it overlaid on my calendar in the workspace."
    - "Good afternoon, I am trying to use your app as my only planning screen. The one thing missing from it is the meetings people invite me to through Google. Please advise."
    - "wheres the setting to display google appointmnets next to my tasks in here"

restore-deleted-document:
  question: "How do I recover a deleted document?"
  answers:
    - "Open Trash at the bottom of the sidebar, select the document and click Restore. It returns to its original folder with its comments, as long as it was deleted within the last 30 days."
    - "Deleted documents stay in Trash, at the foot of the sidebar, for 30 days. Choose Restore there and it will go back to its old folder, comments included."
    - "If it's been 30 days or less, you'll find it in the sidebar's Trash, right at the bottom. Clicking Restore puts the document and its comments back in the folder they came from."
  asked:
    - "I deleted a doc by accident. Can I get it back?"
    - "HELP i removed the wrong page and it was our whole onboarding handbook"
    - "Is there a recycle bin for documents?"
    - "Hello, our intern tidied the Marketing folder on Monday and binned the launch brief along with the old drafts. We still need it. Is it gone for good? Thank you, Priscilla"
    - "undelete document"
    - "The link to our meeting notes now says 'This document was deleted'. It worked yesterday. How do I bring it back?"
    - "had two files with the same name and ofcourse i trashed the real one insted of the copy"
    - "About two weeks ago I got rid of a proposal because the client went quiet. They've just called back. Any chance of retrieving it, ideally with the comments?"
    - "Where do docs go after someone hits Delete? I need to fish one out."
    - "Hi, my thumb slipped on the tablet and the entire site survey write-up vanished from the folder, with a little 'deleted' message. What now?"

revert-document-version:
  question: "How do I go back to an earlier version of a document?"
  answers:
    - "Click the clock icon at the top right of the document, pick a version and choose Restore this version. History goes back 90 days, and the current text is kept as a version too."
    - "The clock icon in the document's top right corner lists versions from the past 90 days. Select the one you want and click Restore this version; what's there now stays in the history."
    - "You can roll back to any version from the last 90 days using the clock icon, top right, followed by Restore this version. Today's text is saved in the history, so you won't lose it."
  asked:
    - "How do I roll a document back to yesterday?"
    - "A colleague rewrote my intro and I much preferred the original. The doc is still there, just with her wording. Can I get mine back?"
    - "version history for docs?"
    - "i selected all and pasted over evrything then closed the tab, now ctrl z does nothing"
    - "Dear support, our travel policy has been edited by several people this month and is now a muddle. I would like to return it to how it read on the 3rd. Yours, G. Lindqvist"
    - "Someone deleted the table in section 4 of our spec. The rest of the page is fine. How do I go back to before that edit?"
    - "Does it keep older drafts of a page as I write? I need the one from before lunch."
    - "cat walked on the keyboard and autosave kindly kept it all. how do i rewind the doc"
    - "Hi! The client has changed their mind and wants last week's wording of the script after all. I never made a copy, I just kept editing the same document."
    - "Need to revert changes on a doc without losing the current draft in case we want it later."

set-up-two-factor:
  question: "How do I turn on two-factor authentication?"
  answers:
    - "Go to My settings > Security > Two-factor authentication, scan the QR code with an authenticator app and enter the six-digit code. Keep the ten recovery codes shown afterwards somewhere safe."
    - "You'll need an authenticator app: use it to scan the QR code at My settings > Security > Two-factor authentication, then confirm with its six-digit code. We then give you ten recovery codes to save."
    - "It's switched on from My settings > Security > Two-factor authentication. Scan the QR code in your authenticator, type in the six digits, and store the ten recovery codes you get at the end."
  asked:
    - "How do I enable 2FA?"
    - "Our IT department says every tool we use must have MFA on by the end of the month. I can't find it for my account. Where should I look?"
    - "want it to ask for a code from my phone as well as the pasword"
    - "Hi, does your login work with Authy? I'd like to set it up. Thanks, Joon"
    - "A friend had her email broken into and it has made me nervous. Can I add a second step when I sign in here?"
    - "two step verification setup"
    - "I've installed Google Authenticator and it wants me to scan a square barcode. Where on your site do I get that?"
    - "Good evening. At present only a password protects my account, and I would like to add one-time codes. Could you walk me through it?"
    - "my manager says im the last one on the team without two factor lol, how do i switch it on"
    - "Is TOTP supported, and if so where do I enrol?"

lost-two-factor-device:
  question: "How do I sign in after losing my authenticator?"
  answers:
    - "On the code screen, click Use a recovery code and enter one of the codes you saved at setup. If you don't have them, a workspace admin can clear your two-factor from Admin > Members > Reset two-factor."
    - "One of your saved recovery codes will get you in: choose Use a recovery code when you're asked for the six digits. Failing that, ask your workspace admin to use Admin > Members > Reset two-factor on your account."
    - "There are two ways back in. Either select Use a recovery code on the code screen and type one you saved during setup, or have a workspace admin go to Admin > Members > Reset two-factor."
  asked:
    - "Lost my phone, can't get past 2FA."
    - "I got a new iPhone at the weekend and wiped the old one. The authenticator came across empty. Now your login wants a code I have no way of producing."
    - "it keeps asking for 6 digits but i deleted the app that makes them"
    - "Hello, my mobile was stolen on the train last night. I know my password but I'm stuck at the second step. How can I get to my work? Many thanks, Odile"
    - "how to reset mfa when device is dead"
    - "One of my team dropped his phone in a lake and can't do the verification code any more. What are his options for signing in?"
    - "Locked out!! Factory reset my Pixel and forgot the login codes were on it."
    - "I no longer have my authenticator, but I did print a sheet of backup codes last year. Where do I type one in?"
    - "phone screen is smashed so cant read the two factor numbr, any other way in"
    - "I handed my old work handset back to IT and it had the code generator for your site on it. I've just been signed out on my laptop. What do I do?"

recurring-tasks:
  question: "How do I make a task repeat?"
  answers:
    - "Open the task, click its due date and choose Repeat, then pick daily, weekly, monthly or a custom interval. The next copy is created when you complete the current one."
    - "Click the due date on the task and you'll see Repeat, with daily, weekly, monthly and custom options. Each time you finish the task, the next one appears."
    - "Repeat lives in the task's due date picker and can be daily, weekly, monthly or custom. Note that the following occurrence only shows up after this one is marked complete."
  asked:
    - "Do you have recurring tasks?"
    - "Every Monday I create the same 'check the fridge temperatures' item. Can it make itself?"
    - "set task to repeat monthly how"
    - "Hi, we service our vans every six weeks. I'd like the job to come back on its own once the mechanic ticks it off. Is that doable? Ta, Col"
    - "cant find the reoccuring option anywhere"
    - "At the moment I never complete my newsletter task, I just drag the date forward a fortnight. There must be a proper way to do this."
    - "I need a to-do that shows up again each day for opening the shop."
    - "Hello, could you explain how to put a task on a regular schedule? Our fire alarm test is due on the first of each month."
    - "in my old app i typed 'every friday' and the task looped. whats the equivalent here"
    - "We have around fifteen routine chores that come round weekly. I'd rather not make 52 copies of each."

task-dependencies:
  question: "How do I make one task wait for another?"
  answers:
    - "Open the later task, click Add dependency and select the task it's waiting on. It shows a Blocked badge until that task is complete, and then its assignee is notified."
    - "Use Add dependency on the task that has to wait, and choose the one that comes first. When the first is finished, the Blocked badge clears and we notify the assignee."
    - "On the second task, choose Add dependency and pick the first. That marks it Blocked until the earlier work is done, at which point the person assigned gets a notification."
  asked:
    - "How do I set up task dependencies?"
    - "The painters can't start until the plastering is done. How do I show that in the project so nobody jumps ahead?"
    - "mark task as blocked by another"
    - "Hi team, our translator keeps starting on articles that haven't been edited yet. Can her task be tied to the editor's so she's told when it's her turn? Thanks, Bea"
    - "is there anything like predecessors in ms project"
    - "I want B to wait for A. Possible?"
    - "how do u link two tasks so one has to be finshed first"
    - "We have a release checklist where order matters: test, approve, deploy. Right now I write 'DO NOT START YET' in the titles. Is there a real feature for this?"
    - "Good morning, does the app support finish-to-start relationships between tasks?"
    - "My card is held up by something on Devon's list and I'd like the board to make that obvious until he's done."

multiple-assignees:
  question: "Can a task be assigned to more than one person?"
  answers:
    - "Each task has exactly one assignee. Add the others as Collaborators so they get its updates, or give each person their own subtask."
    - "No, a task can only be assigned to one person. For shared work, create a subtask for each person or list the rest as Collaborators to keep them updated."
    - "We allow a single assignee per task. Anyone else involved can follow the updates as a Collaborator, or you can split the work into individually assigned subtasks."
  asked:
    - "Can I assign a task to two people?"
    - "whenever i pick a second name it kicks the first one off the task"
    - "Hello, Ines and I job-share, so everything on my list is also hers. Can we both be the owner of an item? Kind regards, Marion"
    - "multiple assignees?"
    - "All five of my supervisors need to do the same safety check. I'd like to make one task and give it to all of them. How?"
    - "We pair program, and having only one face on the card doesn't reflect who is doing it. Can we add another?"
    - "how do i put more then one person in charge of a to do"
    - "Is joint responsibility for a task supported, or does it have to be one individual?"
    - "Hi, I tried shift-clicking in the assignee dropdown to select several colleagues and nothing happened. Am I missing a trick?"
    - "Our installs are always done by a crew of three. What's the right way to put all of them on the job?"

attachment-size-limit:
  question: "What is the maximum size of an attachment?"
  answers:
    - "Attachments can be up to 250 MB each, on both tasks and documents. For anything larger, store it in a file-sharing service and use Attach > Link."
    - "The limit is 250 MB per file, whether you add it to a task or a document. Bigger files need to be hosted elsewhere and added through Attach > Link."
    - "Tasks and documents accept files no larger than 250 MB. If yours is over that, put it on your shared drive and point to it with Attach > Link."
  asked:
    - "Max upload size?"
    - "I'm trying to add a 600 MB video to a task and it says the file is too large. How big can it be?"
    - "whats the biggest file i can atach"
    - "Hi, we're an architecture practice and our models often run to a gigabyte or more. Will those go onto a task, or should we keep them somewhere else? Thanks, Tobias"
    - "Small PDFs go in fine but the print-ready catalogue gets rejected for its size. What do I need to shrink it to?"
    - "is there a cap on MB per attachment"
    - "Before I tell the podcast team to drop raw recordings into our docs, is there a per-file limit they should know about?"
    - "zip of the wedding shoot wont go on the card, too heavy apparently. options??"
    - "Dear Sir or Madam, I receive the message 'File exceeds the allowed size', but it does not state what the allowed size is."
    - "Would a 300 meg slide deck be OK to upload?"

subtask-depth:
  question: "How many levels of subtasks can I create?"
  answers:
    - "Subtasks go three levels deep below the main task, and the Add subtask button disappears at the third. For finer steps, put a checklist in that subtask's description."
    - "You can nest three levels under a task, after which Add subtask is no longer offered. A checklist in the description is the way to break things down further."
    - "The maximum is three layers of subtasks beneath the parent, so the last layer has no Add subtask button. If you need more detail there, use a checklist in its description."
  asked:
    - "How deep can subtasks go?"
    - "can a subtask have its own subtasks, and those too? how far"
    - "I'm a few layers down in a task and the Add subtask button has vanished. It's there on the higher ones. Is that a bug?"
    - "Hello, our work breakdown structure has six tiers. Before I build it, can you tell me how many tiers your tasks allow? Regards, Sunil"
    - "nesting limit for tasks"
    - "I like to break things into steps, then smaller steps, then smaller ones again. At some point it stops letting me indent. What's the rule?"
    - "Is parent > child > grandchild > great-grandchild possible in the task list?"
    - "why cant i add a 4th levle of sub tasks"
    - "We're laying out a course as module, unit, lesson, activity and question, each inside the one before. Will the task tree stretch that far?"
    - "Hi! Is task-within-a-task unlimited, or does it bottom out somewhere?"

offline-mode:
  question: "Can I work without an internet connection?"
  answers:
    - "Yes, in the desktop and mobile apps, though not in a browser. You can view and edit anything you've opened in the last 14 days, and your changes sync when you reconnect."
    - "The mobile and desktop apps keep whatever you opened in the past 14 days available to read and edit offline, then sync once you're back online. The browser version needs a connection."
    - "Use the desktop or mobile app for that, as the website doesn't work offline. Items opened within the previous 14 days stay editable, and edits upload when your connection returns."
  asked:
    - "Is there an offline mode?"
    - "I've got an eleven-hour flight on Sunday and a report to finish. Will I be able to write in my docs with no wifi?"
    - "does it work without internet"
    - "Hi, our inspectors spend most of the day in basements with zero signal. Can they tick off tasks down there and have it catch up later? Thanks, Lorna"
    - "my train goes thru loads of tunnels and the website dies every time, any way to keep working"
    - "What happens if I edit something while disconnected? Is that even possible?"
    - "We're sending a team to a field station with no network for a week. They need to read and update the project notes. What should they use?"
    - "can i use the app in airplane mode"
    - "Good day. The broadband in our village is being cut off for repairs tomorrow. Can I still get at my tasks on the laptop?"
    - "Do you keep a local copy so I can carry on when the connection drops?"

dark-mode:
  question: "Is there a dark mode?"
  answers:
    - "Yes: go to My settings > Appearance and choose Dark, or Match system to follow your device. The choice is saved separately on each device."
    - "You'll find Dark under My settings > Appearance, along with Match system if you'd like it to follow your device's theme. Set it on each device you use, as it doesn't carry over."
    - "Open My settings > Appearance and switch to Dark, or pick Match system to have it change with your device. It's a per-device setting."
  asked:
    - "dark mode?"
    - "The white background is hard on my eyes by the end of a late shift. Can I make it black?"
    - "Hi, is there a night theme, and where do I turn it on? Thanks! Kiki"
    - "My Mac goes dark at sunset and every app follows except yours. Can it do that too?"
    - "saw a coworkers screen and hers was all charcoal with white text, how do i get that"
    - "I work in a theatre lighting booth. Opening your app during a show lights up the entire room. Is there a dimmer colour scheme?"
    - "how to chnage from light theme"
    - "Hello, bright screens set off my migraines, so I use light text on a dark page wherever I can. Do you offer this?"
    - "I've been using a browser extension to invert your colours and it ruins the images. Is there a built-in option?"
    - "Got the dark look on my laptop ages ago but my new tablet is still blinding white. Where was the switch?"

linux-desktop-app:
  question: "Do you have a desktop app for Linux?"
  answers:
    - "The desktop app is available for Windows and macOS only. On Linux, open the web app in Chrome or Edge and click Install in the address bar to give it its own window and launcher icon."
    - "There's no Linux build, just Windows and macOS. The closest thing is installing the web app from the address bar in Chrome or Edge, which gives you a separate window and an icon in your launcher."
    - "We only make desktop apps for macOS and Windows. Linux users can click Install in the Chrome or Edge address bar to run the web version in a standalone window with a launcher icon."
  asked:
    - "Is there a Linux client?"
    - "Your download page shows Windows and Mac. I'm on Ubuntu 24.04. Which one do I take?"
    - "deb or appimage anywhere?"
    - "Hi, half of our engineers run Fedora and would like a proper application rather than yet another tab. Do you ship one? Best, Yevgenia"
    - "cant find you on flathub or the snap store"
    - "My son put something called Mint on my old laptop in place of Windows. Can I still install your program on it?"
    - "Our school is moving all staff machines to Debian this summer. What are the options for a desktop install there?"
    - "do u suport linux natively"
    - "I'd rather not run the exe through Wine. Got anything for Arch?"
    - "Hello, I switched from a MacBook to Pop!_OS and miss having your app in the dock. How can I get it?"

desktop-blank-window:
  question: "The desktop app opens to a blank white window"
  answers:
    - "This is a known problem caused by a damaged local cache. Choose Help > Troubleshooting > Clear cache and restart from the menu bar, then sign in again; your synced work isn't affected."
    - "A corrupted cache is the usual cause of the empty window. In the menu bar, use Help > Troubleshooting > Clear cache and restart, and log back in to find all your synced work intact."
    - "The menu bar still works when this happens, so go to Help > Troubleshooting > Clear cache and restart to replace the damaged cache. You'll have to sign in again, but nothing that has synced is lost."
  asked:
    - "Desktop app is just a white screen."
    - "Since this morning's update the Windows app opens with nothing in it. I can see the menus along the top and that's all. The website works fine."
    - "mac app blank, quit and reopened 3 times"
    - "Hello, when I click your icon on my computer I get a large empty box where my projects used to be. No buttons, no words. Have I broken something? Maureen"
    - "app launches but nothing renders, browser version ok"
    - "My laptop ran out of battery with your program open. Now it starts up to a plain white rectangle and stays that way."
    - "pc app wont load anythng just a empty window"
    - "Hi, two people in our office have the installed version showing a completely blank page. Rebooting didn't help either of them. Is there a known fix?"
    - "I've been staring at a white window for ten minutes, not even a spinner. This is the downloaded app on an iMac."
    - "Why would my workspace show up on my phone while the desktop program is totally white?"

android-late-notifications:
  question: "Push notifications arrive late or not at all on Android"
  answers:
    - "Android's battery optimisation is putting the app to sleep. In your phone's Settings > Apps, select our app and set Battery to Unrestricted, then open the app once."
    - "This usually happens because Android pauses the app to save power. Find it under the phone's Settings > Apps, change Battery to Unrestricted and launch it again."
    - "On the phone, go to Settings > Apps, tap our app and choose Battery > Unrestricted, then reopen it. That stops Android's power saving from holding back your alerts."
  asked:
    - "Android notifications are hours late."
    - "My Samsung stays silent all day, then the moment I open your app twenty alerts arrive at once. Notifications are allowed, I checked."
    - "no push on pixel 8 unless app is open"
    - "Hi, I missed a 9am reminder because my OnePlus didn't buzz until nearly noon. My colleague's iPhone got it on time. What can I do? Thanks, Farid"
    - "notifcations stop when my android screen has been off a while"
    - "Our drivers all have Motorola handsets and they aren't hearing about new jobs until long after we assign them. Alerts are switched on for everyone. Any ideas?"
    - "Why do I only find out I was mentioned when I plug my Galaxy in to charge?"
    - "pings worked for the first few days on my xiaomi and now they come whenever they feel like it"
    - "Good morning. The little pop-up messages on my Android telephone turn up the day after the event. I should like them promptly, please."
    - "Emails about comments reach me instantly, but the phone alert for the same comment lags badly or never comes. Android 14."

invite-link-expired:
  question: "My workspace invitation says it has expired"
  answers:
    - "Invitations last seven days. A workspace admin can send a fresh one from Admin > Members > Pending > Resend, and only the link in the newest email will work."
    - "The link stops working after seven days, so an admin needs to click Resend under Admin > Members > Pending. Be sure to use the latest email, because earlier links stay invalid."
    - "Invite links expire after a week. Once a workspace admin has gone to Admin > Members > Pending and chosen Resend, join from that new email rather than an older one."
  asked:
    - "Invite link expired, what now?"
    - "I was on holiday when my manager added me to the team workspace. I clicked Join today and it says the link is no longer valid. How do I get in?"
    - "invitaton says expired"
    - "Hello, we invited a new starter three weeks before her first day and now the email doesn't work for her. I'm the admin. How do I issue another? Thanks, Declan"
    - "found the join email in my spam from last month and the button goes to an error about being too old"
    - "How long are invitations good for? Mine seems to have run out before I used it."
    - "Four of our volunteers never got round to accepting, and now they tell me the link has timed out. They still show as pending."
    - "Dear support, I have been asked to join the parish council's workspace, but the page tells me my invitation has lapsed. Could you advise?"
    - "hey i waited too long to accept and now it wont let me join my team"
    - "Can an out-of-date invite be reactivated, or does someone have to send me a new one?"

wrong-time-zone:
  question: "Calendar events and due times are off by a few hours"
  answers:
    - "Times are shown in your profile's time zone, which may differ from your device's. Go to My settings > Language and region, pick your city or turn on Detect automatically, and reload. Existing events will then display correctly without being edited."
    - "Your profile is probably set to the wrong time zone. Under My settings > Language and region, choose your city or enable Detect automatically, then reload; there's no need to change the events themselves."
    - "We use the time zone in your profile rather than your device clock. Correct it in My settings > Language and region by selecting a city or Detect automatically, and after a reload all your existing times will be right."
  asked:
    - "All my events are showing 5 hours early."
    - "I moved from Toronto to Lisbon last month. My laptop clock is right, but your calendar still behaves as though I'm in Canada."
    - "change timezone"
    - "Hi, our 10:00 stand-up appears at 10:00 for everyone in the office except me. I see it at 18:00. What's wrong with my account? Thanks, Wen"
    - "due times r all off by exactly an hour since the clocks changed"
    - "The red 'now' line on my calendar says it's the middle of the night. I'm eating lunch."
    - "Everything seems to be displayed in UTC. How do I get Brisbane time?"
    - "Hello, I missed a client review because the app listed it at 3 when it was really at 1. Looking closer, every entry is two hours out. Do I have to fix them one by one?"
    - "calender times dont match my local time"
    - "I travel between our Dubai and Berlin offices and keep having to convert the schedule in my head. Can it follow where I am?"

slack-channel-updates:
  question: "Can project updates be posted to Slack?"
  answers:
    - "Yes. After a workspace admin connects Slack in Admin > Integrations, open Project menu > Slack updates and choose a channel. You can post new tasks, completions and comments."
    - "First an admin links Slack under Admin > Integrations. Then pick a channel from Project menu > Slack updates and select which of new tasks, completions and comments to send."
    - "New tasks, completed tasks and comments can all go to a Slack channel of your choice through Project menu > Slack updates. A workspace admin has to connect Slack in Admin > Integrations beforehand."
  asked:
    - "Do you integrate with Slack?"
    - "I'd like a message in our #launch channel whenever someone finishes a task. How do I set that up?"
    - "slack alerts for new tasks"
    - "Hi folks, my team has Slack open all day and hardly ever checks the board. Comments go unanswered for days. Can the activity be sent to where they already are? Cheers, Noor"
    - "is there a bot that posts project changes to slak"
    - "I paste task links into Slack by hand about thirty times a day to tell people what's new. I'd love to stop."
    - "Can each project report to a different Slack channel?"
    - "Hello, I administer both our Slack and this workspace. What are the steps to have one feed updates into the other's channels?"
    - "do i need zapier to get board activity into slack or is it built in"
    - "Our previous tool announced completed work in the team chat (we use Slack), and people miss it. Does yours?"

api-rate-limit:
  question: "What is the API rate limit?"
  answers:
    - "The API allows 120 requests per minute for each token. Beyond that you'll get a 429 response, and its Retry-After header gives the number of seconds to wait."
    - "Each token can make 120 calls a minute. If you receive a 429, pause for the seconds shown in the Retry-After header before trying again."
    - "Keep to 120 requests a minute per token. Extra requests are rejected with a 429, so have your code wait as many seconds as Retry-After says."
  asked:
    - "API rate limit?"
    - "My sync script runs fine for the first hundred or so calls and then everything comes back 429. A minute later it works again. What's the threshold?"
    - "how many reqests per min can i send"
    - "Hello, we're designing a dashboard that polls your API for 60 projects. How often can we call before being throttled? Regards, Ilse"
    - "Getting 'Too Many Requests' from the tasks endpoint. How long should I back off?"
    - "Is API throttling per token or per workspace, and what's the number?"
    - "A contractor built us an automation that updates tasks overnight. It now stops partway, and the log says it is asking your server for things too quickly. What speed should I tell him to use?"
    - "what sleep do i need between api calls so i dont get cut off"
    - "I have to update 8,000 tasks through the REST API and want to estimate how long it'll take. Is there a ceiling on call frequency?"
    - "Hi, our integration review form asks for your maximum request rate and what happens when it's exceeded."

duplicate-project:
  question: "How do I make a copy of a project?"
  answers:
    - "Choose Project menu > Duplicate, name the copy and tick whether to keep assignees and due dates. Sections, tasks and documents are copied, but comments are not."
    - "Project menu > Duplicate creates a new project with the same sections, tasks and documents, minus the comments. You'll be asked for a name and whether assignees and due dates should come along."
    - "Use Duplicate in the Project menu and give the new project a name. It carries over sections, tasks and documents and leaves comments behind; assignees and due dates are optional."
  asked:
    - "How do I duplicate a project?"
    - "We run the same conference every year. I'd like to start next year's from this year's board while leaving the original untouched. Can I?"
    - "clone board"
    - "Hi, each new client gets the same 45 tasks in the same five sections, and I've been rebuilding it from scratch. Can I reuse one I've already made? Thanks, Amara"
    - "can i copy a whole projct but without the dates and people"
    - "Is there something like Save As for projects?"
    - "We're opening a second bakery and the fit-out list is identical to the first. I need another one of those, documents and all."
    - "want to try reorganising our project without wrecking the real one, can i make a twin to play with"
    - "Good afternoon, I can see how to copy a single task but not the entire project that contains it. Where is that option?"
    - "Need the Spring Term project replicated as Summer Term. What comes across when I do that?"

document-to-pdf:
  question: "How do I save a document as a PDF?"
  answers:
    - "Open the document, click the three-dot menu and choose Download > PDF, then select A4 or Letter. Images and tables are included, but comments are left out."
    - "In the document's three-dot menu, go to Download > PDF and pick Letter or A4. The file keeps your tables and images and doesn't show comments."
    - "Download > PDF, under the three dots on the document, gives you an A4 or Letter file. It has the images and tables in place, with no comments."
  asked:
    - "How do I turn a doc into a PDF?"
    - "I wrote our tender response in your editor and the council's portal only accepts PDF uploads. How do I get it into that format?"
    - "download page as pdf"
    - "Hello, I need to email the minutes to our trustees as an attachment that opens in Adobe Reader. Is there a way to do that? Best wishes, Alastair"
    - "can i get a pfd of my document without everyones comments on it"
    - "Printing to PDF from the browser includes the sidebar and chops my tables in half. Is there a proper way to save the document?"
    - "The print shop wants our staff handbook as an A4 file with a fixed layout. It's currently a doc in the workspace."
    - "Where's the PDF export for documents? I only found the CSV one for tasks."
    - "hiya need to send a write-up to a client as a pdf with the pics still in it, how"
    - "I've been taking screenshots of a long doc and stitching them into a PDF. I assume I'm doing this the hard way."
